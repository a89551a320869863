// Randomness that is decided by the two integers of a key alone, so that any step can be replayed.
import { ANY, type Tensor, attribute } from './graph.ts'
import * as op from './ops.ts'

const [INT32, INT16] = [attribute.type('int32'), attribute.type('int16')]

export function normalNoise(like: Tensor, key: Tensor): Tensor {
  return op.apply('StatelessRandomNormal', [op.shapeOf(like), key], like.shape, {
    attributes: { dtype: attribute.type('float'), T: INT32, Tseed: INT32 },
    dtype: 'float',
  })
}

const SHORT_VALUES = 2 ** 16

/**
 * 1 / (1 − rate) for each cell of `like` that is kept, else 0. Drawing is the dearest part of dropout, so each 32-bit draw serves
 * two cells. They become floats before they are cut to size, since a GPU can slice no 16-bit integers.
 */
function keptCells(like: Tensor, rate: number, key: Tensor): Tensor {
  const { graph } = like
  const size = op.reshape(op.apply('Size', [like], [], { dtype: 'int32' }), [1])
  const draws = op.apply('FloorDiv', [op.add(size, 1), graph.constant(2, 'int32')], [1])
  const words = op.apply('StatelessRandomUniformFullInt', [draws, key], [ANY], {
    attributes: { dtype: INT32, T: INT32, Tseed: INT32 },
  })
  const pairs = op.apply('Bitcast', [words], [ANY, 2], { attributes: { T: INT32, type: INT16 }, dtype: 'int16' })
  const kept = op.atLeast(pairs, graph.constant(Math.round((rate - 0.5) * SHORT_VALUES), 'int16'))
  const enough = op.apply(
    'Slice',
    [op.reshape(op.mul(kept, 1 / (1 - rate)), [ANY]), graph.constant([0], 'int32'), size],
    [ANY],
    {
      attributes: { T: attribute.type('float'), Index: INT32 },
    },
  )
  return op.apply('Reshape', [enough, op.shapeOf(like)], like.shape)
}

export type Dropout = (x: Tensor) => Tensor

export const noDropout: Dropout = (x) => x

/** Each use is a site with noise of its own. `key` is two integers, new at each step. */
export function keyedDropout(rate: number, key: Tensor): Dropout {
  if (rate === 0) return noDropout
  let sites = 0
  return (x) => {
    const siteKey = op.add(key, x.graph.constant([sites++, 0], 'int32'))
    return op.mul(x, keptCells(x, rate, siteKey))
  }
}
