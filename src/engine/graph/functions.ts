// Functions built from several operations. Those with a short derivative state it, which saves passes over memory.
import type { Tensor } from './graph.ts'
import * as op from './ops.ts'

/** The exact form, x · Φ(x). */
export function gelu(x: Tensor): Tensor {
  const cumulative = op.add(op.mul(op.erf(op.mul(x, Math.SQRT1_2)), 0.5), 0.5)
  const slope = (): Tensor => {
    const density = op.mul(op.exp(op.mul(op.square(x), -0.5)), 1 / Math.sqrt(2 * Math.PI))
    return op.add(op.mul(density, x), cumulative)
  }
  return op.withGradient(op.mul(x, cumulative), [[x, (up) => op.mul(slope(), up)]])
}

const LAYER_NORM_EPSILON = 1e-12

/** x [N, D], scale [D], shift [D]. */
export function layerNorm(x: Tensor, scale: Tensor, shift: Tensor): Tensor {
  const rowMean = (rows: Tensor): Tensor => op.mul(op.sumAlong(rows, [1]), 1 / x.shape[1]) // [N, 1]
  const centred = op.sub(x, rowMean(x))
  const inverseDeviation = op.rsqrt(op.add(rowMean(op.square(centred)), LAYER_NORM_EPSILON))
  const normalised = op.mul(centred, inverseDeviation)
  const inputGradient = (up: Tensor): Tensor => {
    const scaled = op.mul(up, scale)
    const along = op.mul(normalised, rowMean(op.mul(scaled, normalised)))
    return op.mul(op.sub(op.sub(scaled, rowMean(scaled)), along), inverseDeviation)
  }
  return op.withGradient(op.biasAdd(op.mul(normalised, scale), shift), [
    [x, inputGradient],
    [scale, (up) => op.sumRows(op.mul(up, normalised))],
    [shift, op.sumRows],
  ])
}

export type Dropout = (x: Tensor) => Tensor

export const noDropout: Dropout = (x) => x

/** Each use is a site with noise of its own. `key` is two integers, new at each step. */
export function keyedDropout(rate: number, key: Tensor): Dropout {
  if (rate === 0) return noDropout
  let sites = 0
  return (x) => {
    const siteKey = op.add(key, x.graph.constant([sites++, 0], 'int32'))
    const kept = op.atLeast(op.noise('Uniform', x, siteKey), x.graph.constant(rate))
    return op.mul(x, op.mul(kept, 1 / (1 - rate)))
  }
}
