// Randomness that is decided by the two integers of a key alone, so that any step can be replayed.
import type { HostTensors } from '../../domain/base/tensors.ts'
import { ANY, type Tensor, attribute } from './graph.ts'
import * as op from './ops.ts'

const INT32 = attribute.type('int32')

export function normalNoise(like: Tensor, key: Tensor): Tensor {
  return op.apply('StatelessRandomNormal', [op.shapeOf(like), key], like.shape, {
    attributes: { dtype: attribute.type('float'), T: INT32, Tseed: INT32 },
    dtype: 'float',
  })
}

/** The generator counts its way through a key's stream in blocks of 128 bits, so it can start at any block. */
const PHILOX = 1
const CELLS_PER_BLOCK = 8
const SHORT_VALUES = 2 ** 16

/** `blocks` [2, 2] is a 128-bit number in 32-bit words, the lowest first; `cells` [1] counts on from that block. */
type Start = { blocks: Tensor; cells: Tensor }

/** Makes every dropout over these `rows` start so many cells into its stream. */
export function noiseFeeds(rows: string, cellsBefore: number): HostTensors {
  const blocks = Math.floor(cellsBefore / CELLS_PER_BLOCK)
  return {
    [`noise.${rows}.blocks`]: { shape: [2, 2], data: Int32Array.of(blocks, blocks / 2 ** 32, 0, 0) },
    [`noise.${rows}.cells`]: { shape: [1], data: Int32Array.of(cellsBefore % CELLS_PER_BLOCK) },
  }
}

/** At least `count` [1] random 16-bit integers, in pairs. Drawing is the dearest part of dropout, so no more bits are spent. */
function randomShorts(count: Tensor, key: Tensor, firstBlock: Tensor): Tensor {
  const { graph } = key
  const stream = graph.node('StatelessRandomGetKeyCounter', [key.ref], { Tseed: INT32 })
  const [philoxKey, origin] = [1, 2].map((size, output) => graph.tensor(`${stream}:${output}`, 'uint64', [size]))
  const counter = op.add(origin, op.bitcast(firstBlock, 'uint64', [2]))
  const pairs = op.apply('FloorDiv', [op.add(count, 1), graph.constant(2, 'int32')], [1])
  const inputs = [pairs, philoxKey, counter, graph.constant(PHILOX, 'int32')]
  const words = op.apply('StatelessRandomUniformFullIntV2', inputs, [ANY], {
    attributes: { dtype: INT32, Tshape: INT32 },
  })
  return op.bitcast(words, 'int16', [ANY, 2])
}

/** 1 / (1 − rate) for each cell of `like` that is kept, else 0. They are cut to size as floats: a GPU slices no 16-bit integers. */
function keptCells(like: Tensor, rate: number, key: Tensor, start: Start, cells: Tensor): Tensor {
  const size = op.reshape(cells, [1])
  const shorts = randomShorts(op.add(start.cells, size), key, start.blocks)
  const kept = op.atLeast(shorts, like.graph.constant(Math.round((rate - 0.5) * SHORT_VALUES), 'int16'))
  const enough = op.apply('Slice', [op.reshape(op.mul(kept, 1 / (1 - rate)), [ANY]), start.cells, size], [ANY], {
    attributes: { T: attribute.type('float'), Index: INT32 },
  })
  return op.apply('Reshape', [enough, op.shapeOf(like)], like.shape)
}

/** `rows` says what the first axis of `x` counts. */
export type Dropout<Rows extends string = string> = (x: Tensor, rows: Rows) => Tensor

export const noDropout: Dropout = (x) => x

/**
 * Each use is a site with a stream of its own. `key` is two integers, new at each step. Its `rows` must be fed their
 * `noiseFeeds`, which let a part of a batch draw just the cells that it has in the whole. `cellsIn` tells their number
 * from the feeds alone, so that an idle core can draw before the cells are computed.
 */
export function keyedDropout<Rows extends string>(
  rate: number,
  key: Tensor,
  cellsIn: (rows: Rows) => Tensor,
): Dropout<Rows> {
  if (rate === 0) return noDropout
  const { graph } = key
  let sites = 0
  return (x, rows) => {
    const siteKey = op.add(key, graph.constant([sites++, 0], 'int32'))
    const start = {
      blocks: graph.input(`noise.${rows}.blocks`, 'int32', [2, 2]),
      cells: graph.input(`noise.${rows}.cells`, 'int32', [1]),
    }
    return op.mul(x, keptCells(x, rate, siteKey, start, cellsIn(rows)))
  }
}
