// Each operation's value and gradient rule, against TensorFlow.js's own eager result.
import { expect, test } from 'vitest'
import { gelu, layerNorm, softmaxLoss } from '../../src/engine/graph/functions.ts'
import { gradients } from '../../src/engine/graph/gradients.ts'
import { ANY, Graph } from '../../src/engine/graph/graph.ts'
import { keyedDropout, noiseFeeds } from '../../src/engine/graph/noise.ts'
import * as op from '../../src/engine/graph/ops.ts'
import { Session } from '../../src/engine/graph/session.ts'
import { tf } from '../../src/engine/tensorflow.ts'
import { expectClose } from '../support/numbers.ts'

const ROWS = [2, 0, 2, 1]
const rows = (x) => x.graph.constant(ROWS, 'int32')
const eagerRows = () => tf.tensor1d(ROWS, 'int32')

function eagerLayerNorm(x, scale, shift) {
  const { mean, variance } = tf.moments(x, 1, true)
  return x.sub(mean).div(variance.sqrt()).mul(scale).add(shift)
}

const BROADCASTS = [
  [
    [3, 4],
    [3, 4],
  ],
  [[2, 3, 4], [4]],
  [
    [3, 1],
    [2, 1, 4],
  ],
  [[3, 4], []],
]
const TRANSPOSES = [[], [2]].flatMap((batch) => [0, 1, 2, 3].map((bits) => [batch, bits > 1, bits % 2 === 1]))

/** [name, the inputs' shapes, ours, TensorFlow.js's] */
const CASES = [
  ...['add', 'sub', 'mul', 'div'].flatMap((name) => BROADCASTS.map((shapes) => [name, shapes, op[name], tf[name]])),
  // TensorFlow.js's own gradient of maximum cannot broadcast.
  ...BROADCASTS.map((shapes) => ['maximum', shapes, op.maximum, (a, b) => a.sub(b).relu().add(b)]),
  ...['exp', 'square', 'rsqrt', 'sqrt', 'log', 'erf', 'softmax'].map((name) => [
    name,
    [[2, 3, 4]],
    op[name],
    (x) => tf[name](x),
  ]),
  ...TRANSPOSES.map(([batch, first, second]) => [
    `matMul ${first} ${second}`,
    [
      [...batch, ...(first ? [4, 3] : [3, 4])],
      [...batch, ...(second ? [5, 4] : [4, 5])],
    ],
    (a, b) => op.matMul(a, b, first, second),
    (a, b) => tf.matMul(a, b, first, second),
  ]),
  ['sumAlong', [[2, 3, 4]], (x) => op.sumAlong(x, [0, 2]), (x) => x.sum([0, 2], true)],
  ['sumAll', [[2, 3]], op.sumAll, (x) => x.sum()],
  ['halfSquaredNorm', [[2, 3]], op.halfSquaredNorm, (x) => x.square().sum().div(2)],
  ['reshape', [[2, 6]], (x) => op.reshape(x, [op.sizeAlong(x, 0), ANY, 2]), (x) => x.reshape([2, 3, 2])],
  ['biasAdd', [[3, 4], [4]], op.biasAdd, tf.add],
  ['gather', [[4, 3]], (x) => op.gather(x, rows(x)), (x) => tf.oneHot(eagerRows(), 4).toFloat().matMul(x)],
  [
    'segmentSum',
    [[4, 3]],
    (x) => op.segmentSum(x, rows(x), 5),
    (x) => tf.oneHot(eagerRows(), 5).toFloat().matMul(x, true),
  ],
  [
    'softmaxLoss',
    [[4, 5], [3, 5], [3]],
    (x, table, bias) => softmaxLoss(x, table, bias, rows(x)),
    (x, table, bias) =>
      tf
        .logSoftmax(x.matMul(table, false, true).add(bias))
        .mul(tf.oneHot(eagerRows(), 3))
        .sum(1)
        .neg(),
  ],
  [
    'segmentPeak',
    [[4, 6]],
    (x) => op.segmentPeak(op.sub(x, 1), rows(x), x.graph.constant(4, 'int32')),
    (x) => {
      const [a, b, c, d] = tf.unstack(x.sub(1))
      return tf.stack([b, d, a.maximum(c), a.mul(0)]).relu()
    },
  ],
  [
    'a table that is gathered from and used whole',
    [[4, 3]],
    (x) => op.mul(op.gather(x, rows(x)), op.exp(x)),
    (x) => tf.oneHot(eagerRows(), 4).toFloat().matMul(x).mul(x.exp()),
  ],
  [
    'gelu',
    [[3, 4]],
    (x) => gelu(op.sub(x, 1.2)),
    (x) => x.sub(1.2).mul(x.sub(1.2).div(Math.SQRT2).erf().add(1).div(2)),
  ],
  ['layerNorm', [[3, 6], [6], [6]], layerNorm, eagerLayerNorm],
  ['a value used twice', [[3, 3]], (x) => op.matMul(op.exp(x), x), (x) => x.exp().matMul(x)],
]

const host = (tensor) => ({ shape: tensor.shape, data: tensor.dataSync() })

test.each(CASES)('%s of %j', (_, shapes, ours, eager) => {
  const values = shapes.map((shape, at) => tf.randomUniform(shape, 0.5, 1.5, 'float32', at + 1))
  const expected = eager(...values)
  const upstream = tf.randomUniform(expected.shape, -1, 1, 'float32', 9)
  const expectedSlopes = tf.grads((...inputs) =>
    eager(...inputs)
      .mul(upstream)
      .sum(),
  )(values)

  const graph = new Graph()
  // As in the model, the first size is known only at run time.
  const inputs = shapes.map((shape, at) =>
    graph.input(`x${at}`, 'float', shape.length > 1 ? shape.with(0, ANY) : shape),
  )
  const result = ours(...inputs)
  const slopes = gradients(op.sumAll(op.mul(result, graph.input('upstream', 'float', result.shape))), inputs)
  using session = new Session(graph)
  const feeds = { upstream: host(upstream), ...Object.fromEntries(values.map((value, at) => [`x${at}`, host(value)])) }
  const actual = session.run(feeds, [result, ...slopes.values()])

  for (const [at, want] of [expected, ...expectedSlopes].entries()) {
    expect(actual[at].shape).toEqual(want.shape)
    expectClose(actual[at].data, want.dataSync(), 2e-5)
  }
})

function dropped(step) {
  const graph = new Graph()
  const x = graph.input('x', 'float', [ANY])
  const dropout = keyedDropout(0.1, graph.constant([7, step], 'int32'), () => op.sizeAlong(x, 0))
  const sites = [dropout(x, 'cells'), dropout(x, 'cells')]
  const slope = gradients(op.sumAll(sites[0]), [x]).get(x)
  using session = new Session(graph)
  return session
    .run({ ...noiseFeeds('cells', 0), x: { shape: [20_000], data: new Float32Array(20_000).fill(1) } }, [
      ...sites,
      slope,
    ])
    .map(({ data }) => data)
}

test('dropout drops a tenth, keeps the mean, and depends on its key and site alone', () => {
  const [first, second, slope] = dropped(1)
  expect(first.filter((value) => value === 0).length / first.length).toBeCloseTo(0.1, 2)
  expect(new Set(first)).toEqual(new Set([0, Math.fround(1 / 0.9)]))
  expect(slope).toEqual(first)
  expect(dropped(1)[0]).toEqual(first)
  expect(second).not.toEqual(first)
  expect(dropped(2)[0]).not.toEqual(first)
})

test('the loss is exact where the logits themselves would overflow', () => {
  const graph = new Graph()
  const [x, table] = [op.reshape(graph.constant([1, -1]), [2, 1]), op.reshape(graph.constant([200, 150]), [2, 1])]
  const fetches = [softmaxLoss(x, table, graph.constant([0, 0]), graph.constant([1, 1], 'int32'))]
  using session = new Session(graph)
  expectClose(session.run({}, fetches)[0].data, [50, 0], 1e-5)
})

test('the backend is the native one', () => expect(tf.getBackend()).toBe('tensorflow'))
