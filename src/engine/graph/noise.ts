// Randomness that is decided by the two integers of a key alone, so that any step can be replayed.
import type { HostTensors } from '../../domain/base/tensors.ts'
import { ANY, type Shape, type Tensor, attribute } from './graph.ts'
import * as op from './ops.ts'

const INT32 = attribute.type('int32')

const floatNoise = (generator: string, sizes: Tensor, shape: Shape, key: Tensor): Tensor =>
  op.apply(generator, [sizes, key], shape, {
    attributes: { dtype: attribute.type('float'), T: INT32, Tseed: INT32 },
    dtype: 'float',
  })

export const normalNoise = (like: Tensor, key: Tensor): Tensor =>
  floatNoise('StatelessRandomNormal', op.shapeOf(like), like.shape, key)

// A draw for every cell would take longer than attention does. So a step draws some patterns of kept cells, and each
// run of cells takes one of them at random. Every cell is still dropped at exactly the rate.
const PATTERNS = 512
const PATTERN_CELLS = 32
/** The generator counts its way through a key's stream in blocks of four draws, so it can start at any block. */
const PHILOX = 1
const CELLS_PER_BLOCK = 4 * PATTERN_CELLS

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

/** [PATTERNS, PATTERN_CELLS]: 1 / (1 − rate) where a cell is kept, else 0. */
function keptPatterns(rate: number, key: Tensor): Tensor {
  const shape = [PATTERNS, PATTERN_CELLS]
  const draws = floatNoise('StatelessRandomUniform', key.graph.constant(shape, 'int32'), shape, key)
  return op.mul(op.atLeast(draws, key.graph.constant(rate)), 1 / (1 - rate))
}

/** `count` [1] rows of the patterns, from this block of the key's stream on. */
function chosenPatterns(count: Tensor, key: Tensor, firstBlock: Tensor): Tensor {
  const { graph } = key
  const stream = graph.node('StatelessRandomGetKeyCounter', [key.ref], { Tseed: INT32 })
  const [philoxKey, origin] = [1, 2].map((size, output) => graph.tensor(`${stream}:${output}`, 'uint64', [size]))
  const counter = op.add(origin, op.bitcast(firstBlock, 'uint64', [2]))
  const [algorithm, lowest, end] = [PHILOX, 0, PATTERNS].map((value) => graph.constant(value, 'int32'))
  return op.apply('StatelessRandomUniformIntV2', [count, philoxKey, counter, algorithm, lowest, end], [ANY], {
    attributes: { dtype: INT32, Tshape: INT32 },
  })
}

/** Patterns end to end, cut to the shape of `like`. */
function keptCells(like: Tensor, patterns: Tensor, key: Tensor, start: Start): Tensor {
  const size = op.reshape(op.apply('Size', [like], [], { dtype: 'int32' }), [1])
  const roundedUp = op.add(op.add(start.cells, size), PATTERN_CELLS - 1)
  const count = op.apply('FloorDiv', [roundedUp, like.graph.constant(PATTERN_CELLS, 'int32')], [1])
  const kept = op.gather(patterns, chosenPatterns(count, key, start.blocks)) // [count, PATTERN_CELLS]
  const enough = op.apply('Slice', [op.reshape(kept, [ANY]), start.cells, size], [ANY], {
    attributes: { T: attribute.type('float'), Index: INT32 },
  })
  return op.apply('Reshape', [enough, op.shapeOf(like)], like.shape)
}

/** `rows` says what the first axis of `x` counts. */
export type Dropout<Rows extends string = string> = (x: Tensor, rows: Rows) => Tensor

export const noDropout: Dropout = (x) => x

/**
 * Each use is a site with a stream of its own. `key` is two integers, new at each step. A use that names its `rows` must
 * be fed their `noiseFeeds`, which let a part of a batch draw just the cells that it has in the whole.
 */
export function keyedDropout(rate: number, key: Tensor): (x: Tensor, rows?: string) => Tensor {
  if (rate === 0) return (x) => x
  const { graph } = key
  const offset = (rows: string | undefined, unit: keyof Start, zeros: number[], shape: number[]): Tensor =>
    rows ? graph.input(`noise.${rows}.${unit}`, 'int32', shape) : op.reshape(graph.constant(zeros, 'int32'), shape)
  const patterns = keptPatterns(rate, key)
  let sites = 0
  return (x, rows) => {
    const siteKey = op.add(key, graph.constant([++sites, 0], 'int32'))
    const start = { blocks: offset(rows, 'blocks', [0, 0, 0, 0], [2, 2]), cells: offset(rows, 'cells', [0], [1]) }
    return op.mul(x, keptCells(x, patterns, siteKey, start))
  }
}
