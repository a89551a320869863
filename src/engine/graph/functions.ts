// Functions built from several operations. Those with a short derivative state it, which saves passes over memory.
import { ANY, type Tensor } from './graph.ts'
import * as op from './ops.ts'

export { keyedDropout, noDropout } from './noise.ts'

const column = (vector: Tensor): Tensor => op.reshape(vector, [ANY, 1])

/** The exact form, x · Φ(x). */
export function gelu(x: Tensor): Tensor {
  const scaled = op.mul(x, Math.SQRT1_2)
  const cumulative = op.add(op.mul(op.erf(scaled), 0.5), 0.5)
  const slope = (): Tensor => {
    const density = op.exp(op.sub(x.graph.constant(-Math.log(2 * Math.PI) / 2), op.square(scaled)))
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
    const scaledMean = (rows: Tensor): Tensor => op.matMul(rows, column(op.mul(scale, 1 / x.shape[1]))) // [N, 1]
    const along = op.mul(normalised, scaledMean(op.mul(up, normalised)))
    return op.mul(op.sub(op.sub(op.mul(up, scale), scaledMean(up)), along), inverseDeviation)
  }
  return op.withGradient(op.biasAdd(op.mul(normalised, scale), shift), [
    [x, inputGradient],
    [scale, (up) => op.sumRows(op.mul(up, normalised))],
    [shift, op.sumRows],
  ])
}

/** The smallest normal float32: a chance that underflows gives a large loss, not an infinite one. */
const SMALLEST_CHANCE = 1.2e-38

/**
 * Cross-entropy under a full softmax of x · tableᵀ + bias. x [M, D], table [V, D], bias [V], labels [M] → [M].
 * The gradient is chances − one-hot; taking the two apart leaves only matrix products at the size [M, V].
 */
export function softmaxLoss(x: Tensor, table: Tensor, bias: Tensor, labels: Tensor): Tensor {
  const chances = op.softmax(op.biasAdd(op.matMul(x, table, false, true), bias)) // [M, V]
  const losses = op.mul(op.log(op.add(op.pick(chances, labels), SMALLEST_CHANCE)), -1)
  const lessLabels = (rows: Tensor): Tensor => op.addToRows(op.matMul(chances, rows, true), labels, op.mul(rows, -1)) // [M, n] → [V, n]
  return op.withGradient(losses, [
    [x, (up) => op.mul(op.sub(op.matMul(chances, table), op.gather(table, labels)), column(up))],
    [table, (up) => lessLabels(op.mul(x, column(up)))],
    [bias, (up) => op.reshape(lessLabels(column(up)), [ANY])],
  ])
}
