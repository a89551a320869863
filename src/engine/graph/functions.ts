// Functions built from several operations. Those with a short derivative state it, which saves passes over memory.
import { ANY, type Tensor } from './graph.ts'
import * as op from './ops.ts'

const column = (vector: Tensor): Tensor => op.reshape(vector, [ANY, 1])
const onesLike = (x: Tensor): Tensor => op.filled(op.shapeOf(x), 1, x.shape)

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

/**
 * Cross-entropy under a full softmax of x · tableᵀ + bias. x [M, D], table [V, D], bias [V], labels [M] → [M].
 *
 * The logits lie as [V, M]: the other way round, a processor spends longer rearranging the table than multiplying.
 * They are measured from the answer's, so only a loss above 88 overflows, and that shift and the bias ride in the product.
 * The gradient is chances − one-hot; taking the two apart leaves only matrix products at that size.
 */
export function softmaxLoss(x: Tensor, table: Tensor, bias: Tensor, labels: Tensor): Tensor {
  const answers = op.gather(table, labels) // [M, D]
  const answerLogits = op.add(op.sumAlong(op.mul(answers, x), [1]), column(op.gather(bias, labels))) // [M, 1]
  const codes = op.sideBySide([table, column(bias), onesLike(column(bias))]) // [V, D + 2]
  const asked = op.sideBySide([x, onesLike(answerLogits), op.mul(answerLogits, -1)]) // [M, D + 2]
  const weights = op.exp(op.matMul(codes, asked, false, true)) // [V, M], the chances times `totals`
  const totals = op.sumRows(weights) // [M]

  const lessLabels = (rows: Tensor): Tensor =>
    op.addToRows(op.matMul(weights, op.div(rows, column(totals))), labels, op.mul(rows, -1)) // [M, n] → [V, n]
  const expected = (): Tensor => op.div(op.transposedProduct(weights, table), column(totals)) // [M, D]
  return op.withGradient(op.log(totals), [
    [x, (up) => op.mul(op.sub(expected(), answers), column(up))],
    [table, (up) => lessLabels(op.mul(x, column(up)))],
    [bias, (up) => op.reshape(lessLabels(column(up)), [ANY])],
  ])
}
