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

/** Uniform 16-bit integers. Drawing is the dearest part of dropout, and each draw gives two of them. */
function shortNoise(like: Tensor, key: Tensor): Tensor {
  const { graph } = like
  const size = op.reshape(op.apply('Size', [like], [], { dtype: 'int32' }), [1])
  const draws = op.apply('FloorDiv', [op.add(size, 1), graph.constant(2, 'int32')], [1])
  const words = op.apply('StatelessRandomUniformFullInt', [draws, key], [ANY], {
    attributes: { dtype: INT32, T: INT32, Tseed: INT32 },
  })
  const pairs = op.apply('Bitcast', [words], [ANY, 2], { attributes: { T: INT32, type: INT16 }, dtype: 'int16' })
  const enough = op.apply('Slice', [op.reshape(pairs, [ANY]), graph.constant([0], 'int32'), size], [ANY], {
    attributes: { T: INT16, Index: INT32 },
  })
  return op.apply('Reshape', [enough, op.shapeOf(like)], like.shape)
}

export type Dropout = (x: Tensor) => Tensor

export const noDropout: Dropout = (x) => x

/** Each use is a site with noise of its own. `key` is two integers, new at each step. */
export function keyedDropout(rate: number, key: Tensor): Dropout {
  if (rate === 0) return noDropout
  const lowestKept = key.graph.constant(Math.round((rate - 0.5) * SHORT_VALUES), 'int16')
  let sites = 0
  return (x) => {
    const siteKey = op.add(key, x.graph.constant([sites++, 0], 'int32'))
    return op.mul(x, op.mul(op.atLeast(shortNoise(x, siteKey), lowestKept), 1 / (1 - rate)))
  }
}
