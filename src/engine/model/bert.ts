// BERT's encoder and its masked-code head. Parameters have Hugging Face's names and shapes.
//
// B patients, L the longest of them, N real tokens, M tokens whose states are wanted,
// D width, H heads, E = D / H, V vocabulary.
//
// Tokens are packed end to end as [N, D], so dense layers never see padding. Only attention spreads them over
// a padded rectangle. feeds.ts works out the indices that move between the two.
import { indices } from '../../core/arrays.ts'
import type { EncoderConfig } from '../../core/model-files.ts'
import { AGE_ROWS, TIME_ROWS } from '../../core/sequence/sequence-set.ts'
import { type Dropout, gelu, layerNorm } from '../graph/functions.ts'
import { ANY, type Graph, type Initial, type Tensor } from '../graph/graph.ts'
import { add, biasAdd, crossEntropy, gather, matMul, mul, reshape, softmax } from '../graph/ops.ts'

/** One pass through the model. Passes on one graph share their parameters. */
export type Pass = { graph: Graph; config: EncoderConfig; dropout: Dropout }

const NORMAL: Initial = { deviation: 0.02 }

/** [rows, in] → [rows, out] */
export function linear({ graph }: Pass, name: string, x: Tensor, out: number, initial = NORMAL): Tensor {
  const weight = graph.variable(`${name}.weight`, [out, x.shape[1]], initial).value
  return biasAdd(matMul(x, weight, false, true), graph.variable(`${name}.bias`, [out], 0).value)
}

function normalise({ graph, config }: Pass, name: string, x: Tensor): Tensor {
  const scale = graph.variable(`${name}.LayerNorm.weight`, [config.width], 1).value
  return layerNorm(x, scale, graph.variable(`${name}.LayerNorm.bias`, [config.width], 0).value)
}

function table({ graph, config }: Pass, name: string, rows: number): Tensor {
  return graph.variable(`bert.embeddings.${name}_embeddings.weight`, [rows, config.width], NORMAL).value
}

const codeVectors = (pass: Pass): Tensor => table(pass, 'word', pass.config.vocabularySize) // [V, D]

const YEARS_PER_KNOT = 20
const AGE_KNOTS = 7

/**
 * [AGE_ROWS, D]. A vector is learned for "no age" and for every twentieth year, and the years between are
 * interpolated. With a vector for each year, the model tells training patients apart by age and overfits sooner.
 */
function ageVectors(pass: Pass): Tensor {
  const weights = indices(AGE_ROWS).flatMap((row) => [
    row === 0 ? 1 : 0,
    ...indices(AGE_KNOTS).map((knot) => (row === 0 ? 0 : Math.max(0, 1 - Math.abs((row - 1) / YEARS_PER_KNOT - knot)))),
  ])
  return matMul(reshape(pass.graph.constant(weights), [AGE_ROWS, 1 + AGE_KNOTS]), table(pass, 'age', 1 + AGE_KNOTS))
}

/** token = code + age + visit + position + time before the prediction day. Here the visit id is a feature. */
function embed(pass: Pass): Tensor {
  const { embeddings, maxVisits, maxPositions } = pass.config
  const lookUp = (vectors: Tensor, input: string): Tensor => gather(vectors, pass.graph.input(input, 'int32', [ANY]))
  let x = lookUp(codeVectors(pass), 'tokens') // [N, D]
  if (embeddings.age) x = add(x, lookUp(ageVectors(pass), 'ages'))
  if (embeddings.visit) x = add(x, lookUp(table(pass, 'token_type', maxVisits), 'visitIds'))
  if (embeddings.position) x = add(x, lookUp(table(pass, 'position', maxPositions), 'positions'))
  if (embeddings.time) x = add(x, lookUp(table(pass, 'time', TIME_ROWS), 'times'))
  return pass.dropout(normalise(pass, 'bert.embeddings', x))
}

/** x [N, D] → what the tokens that `collect` [rows, H] names have read, [rows, D] */
function attend(pass: Pass, name: string, x: Tensor, collect: Tensor): Tensor {
  const { graph, config } = pass
  const headWidth = config.width / config.heads
  const spread = graph.input('spread', 'int32', [ANY, config.heads, ANY]) // [B, H, L]
  const paddingBias = graph.input('paddingBias', 'float', [ANY, 1, 1, ANY]) // [B, 1, 1, L]

  const project = (part: string): Tensor => linear(pass, `${name}.${part}`, x, config.width) // [N, D]
  const byHead = (packed: Tensor): Tensor => gather(reshape(packed, [ANY, headWidth]), spread) // [B, H, L, E]
  const queries = byHead(mul(project('query'), headWidth ** -0.5))
  const scores = add(matMul(queries, byHead(project('key')), false, true), paddingBias) // [B, H, L, L]
  const read = matMul(pass.dropout(softmax(scores)), byHead(project('value'))) // [B, H, L, E]
  return reshape(gather(reshape(read, [ANY, headWidth]), collect), [ANY, config.width])
}

function addAndNormalise(pass: Pass, name: string, x: Tensor, residual: Tensor): Tensor {
  return normalise(pass, name, add(pass.dropout(linear(pass, `${name}.dense`, x, pass.config.width)), residual))
}

/** x [N, D] → [N, D], or [M, D] with `onlyWanted`: nothing reads the last layer's other rows. */
function block(pass: Pass, name: string, x: Tensor, onlyWanted: boolean): Tensor {
  const { graph, config } = pass
  const collect = graph.input(onlyWanted ? 'collectWanted' : 'collect', 'int32', [ANY, config.heads])
  const residual = onlyWanted ? gather(x, graph.input('wanted', 'int32', [ANY])) : x

  const read = attend(pass, `${name}.attention.self`, x, collect)
  const attended = addAndNormalise(pass, `${name}.attention.output`, read, residual)
  const hidden = gelu(linear(pass, `${name}.intermediate.dense`, attended, config.feedForward))
  return addAndNormalise(pass, `${name}.output`, hidden, attended)
}

/** The embeddings, then each layer's output: [N, D], and [M, D] for the last. */
export function layerStates(pass: Pass): Tensor[] {
  const states = [embed(pass)]
  for (let layer = 0; layer < pass.config.layers; layer++) {
    states.push(block(pass, `bert.encoder.layer.${layer}`, states[layer], layer === pass.config.layers - 1))
  }
  return states
}

export const encode = (pass: Pass): Tensor => layerStates(pass).at(-1)! // [M, D]

/** states [M, D] → [M, V]. The decoder is the code embedding table itself. */
export function codeLogits(pass: Pass, states: Tensor): Tensor {
  const { graph, config } = pass
  const hidden = gelu(linear(pass, 'cls.predictions.transform.dense', states, config.width))
  const logits = matMul(normalise(pass, 'cls.predictions.transform', hidden), codeVectors(pass), false, true)
  return biasAdd(logits, graph.variable('cls.predictions.bias', [config.vocabularySize], 0).value)
}

/** The loss at each labelled position, [M]. */
export function maskedCodeLosses(pass: Pass): Tensor {
  return crossEntropy(codeLogits(pass, encode(pass)), pass.graph.input('labels', 'int32', [ANY]))
}
