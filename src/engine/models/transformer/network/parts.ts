// Gives each part of a split batch the place that it has in the whole, so that it draws the same dropout.
//
// Packed rows need only know how many come before them. Attention's rectangles must also keep the whole batch's row
// length and, where visits share rows, its columns: so a part's rectangle is cut out of the whole one.
import type { HostTensors } from '../../../../domain/base/tensors.ts'
import type { EncoderConfig } from '../../../../domain/models/transformer/card.ts'
import type { Graph, Tensor } from '../../../graph/graph.ts'
import { noiseFeeds } from '../../../graph/noise.ts'
import { mul, sizeAlong } from '../../../graph/ops.ts'
import { type Placement, headIndices, placementIn } from './layout.ts'
import { LAYOUTS, type Layout, type NoisyRows } from './pass.ts'

/** For each kind of packed row, a feed that has one entry for each. */
const COUNTED_BY = { token: 'tokens', wanted: 'wanted', visit: 'visitSizes', patient: 'demographics' }
type Counts = Record<keyof typeof COUNTED_BY, number>

const startsAt = (cellsBefore: [NoisyRows, number][]): HostTensors =>
  Object.assign({}, ...cellsBefore.map(([rows, cells]) => noiseFeeds(rows, cells)))

const PACKED = Object.keys(COUNTED_BY) as (keyof Counts)[]

/** What a batch that is not split is fed. */
export const FROM_THE_START = startsAt(
  [...PACKED, ...LAYOUTS.map((layout) => `${layout}.weights` as const)].map((rows) => [rows, 0]),
)

/** Wanted tokens ask in the rows of all tokens. */
const keysFor = (layout: Layout): Layout => (layout === 'wanted' ? 'token' : layout)

/** How many cells a dropout over these rows has. */
export function cellsIn({ inputs }: Graph, { width, heads }: EncoderConfig, rows: NoisyRows): Tensor {
  const along = (feed: string, axis: number): Tensor => sizeAlong(inputs.get(feed)!.value, axis)
  const layout = LAYOUTS.find((each) => rows === `${each}.weights`)
  if (!layout) return mul(along(COUNTED_BY[rows as keyof Counts], 0), width)
  const queries = mul(along(`${layout}.spread`, 0), along(`${layout}.spread`, 2))
  return mul(mul(queries, along(`${keysFor(layout)}.spread`, 2)), heads)
}

const countsOf = (countOf: (rows: keyof Counts) => number): Counts =>
  Object.fromEntries(PACKED.map((rows) => [rows, countOf(rows)])) as Counts

/** Gives the feeds of the rectangle of the items from `first` up to `end`. */
function cutter(whole: HostTensors, layout: Layout, heads: number): (first: Counts, end: Counts) => HostTensors {
  const keys = keysFor(layout)
  const [asking, all] = [placementIn(whole, layout), placementIn(whole, keys)]
  const rowOf = (item: number): number => Math.floor(all.cells[item] / all.length)
  const { shape, data } = whole[`${keys}.mask`]
  const perRow = data.length / all.size
  return (first, end) => {
    const [firstRow, endRow] = [rowOf(first[keys]), rowOf(end[keys] - 1) + 1]
    const placement: Placement = {
      cells: asking.cells.subarray(first[layout], end[layout]).map((cell) => cell - firstRow * asking.length),
      size: endRow - firstRow,
      // Padding points at a packed row, so without any there can be none.
      length: first[layout] < end[layout] ? asking.length : 0,
    }
    return {
      ...headIndices(layout, placement, heads),
      [`${keys}.mask`]: {
        shape: [placement.size, ...shape.slice(1)],
        data: data.subarray(firstRow * perRow, endRow * perRow),
      },
      ...startsAt([[`${layout}.weights`, firstRow * heads * asking.length * all.length]]),
    }
  }
}

/** `parts` hold the patients of `whole`, in its order. */
export function placedWithin(whole: HostTensors, parts: HostTensors[], { width, heads }: EncoderConfig): HostTensors[] {
  const cutters = LAYOUTS.filter((layout) => `${layout}.collect` in whole).map((layout) => cutter(whole, layout, heads))
  let end = countsOf(() => 0)
  return parts.map((part) => {
    const first = end
    end = countsOf((rows) => first[rows] + (part[COUNTED_BY[rows]]?.shape[0] ?? 0))
    return Object.assign(
      { ...part, ...startsAt(PACKED.map((rows) => [rows, first[rows] * width])) },
      ...cutters.map((cutOut) => cutOut(first, end)),
    )
  })
}
