// TensorFlow's own operations, each with its gradient rule. All exist in TensorFlow 2.7.
import { ANY, type Attributes, type GradientRule, type Shape, type Tensor, attribute } from './graph.ts'

const INT32 = attribute.type('int32')

type Options = { attributes?: Attributes; dtype?: Tensor['dtype']; rules?: (result: () => Tensor) => GradientRule[] }

/** One operation with one result. Unless told otherwise, its type attribute `T` is that of its first input. */
export function apply(op: string, inputs: Tensor[], shape: Shape, options: Options = {}): Tensor {
  const [{ graph, dtype }] = inputs
  const refs = inputs.map(({ ref }) => ref)
  const node = graph.node(op, refs, options.attributes ?? { T: attribute.type(dtype) })
  const rules = options.rules?.(() => result)
  const result: Tensor = graph.tensor(`${node}:0`, options.dtype ?? dtype, shape, rules)
  return result
}

/** The same value, with these rules in place of those of the operations that made it. */
export const withGradient = (x: Tensor, rules: GradientRule[]): Tensor => x.graph.tensor(x.ref, x.dtype, x.shape, rules)

const typed = (x: Tensor, more: Attributes): Attributes => ({ T: attribute.type(x.dtype), ...more })

// Shapes

export function shapeOf(x: Tensor): Tensor {
  if (!x.shape.includes(ANY)) return x.graph.constant(x.shape, 'int32')
  return apply('Shape', [x], [x.shape.length], { dtype: 'int32' })
}

export function sizeAlong(x: Tensor, axis: number): Tensor {
  if (x.shape[axis] !== ANY) return x.graph.constant(x.shape[axis], 'int32')
  const bounds = [axis, axis + 1, 1].map((bound) => x.graph.constant([bound], 'int32'))
  return apply('StridedSlice', [shapeOf(x), ...bounds], [], {
    attributes: { T: INT32, Index: INT32, shrink_axis_mask: attribute.int(1) },
  })
}

/** Scalars into a vector. */
export function stack(scalars: Tensor[]): Tensor {
  return apply('Pack', scalars, [scalars.length], {
    attributes: typed(scalars[0], { N: attribute.int(scalars.length) }),
  })
}

/** A tensor of these `sizes` that holds `value` throughout. */
export const filled = (sizes: Tensor, value: number, shape: Shape): Tensor =>
  apply('Fill', [sizes, sizes.graph.constant(value)], shape, {
    attributes: { T: attribute.type('float') },
    dtype: 'float',
  })

function reshapeTo(x: Tensor, sizes: Tensor, shape: Shape): Tensor {
  return apply('Reshape', [x, sizes], shape, { rules: () => [[x, (up) => reshapeTo(up, shapeOf(x), x.shape)]] })
}

/** One size may be `ANY`, and any may be a scalar tensor. */
export function reshape(x: Tensor, sizes: (number | Tensor)[]): Tensor {
  const shape = sizes.map((size) => (typeof size === 'number' ? size : ANY))
  if (sizes.every((size) => typeof size === 'number')) return reshapeTo(x, x.graph.constant(shape, 'int32'), shape)
  return reshapeTo(
    x,
    stack(sizes.map((size) => (typeof size === 'number' ? x.graph.constant(size, 'int32') : size))),
    shape,
  )
}

/** Matrices with the same number of rows, joined left to right. It has no gradient. */
export function sideBySide(matrices: Tensor[]): Tensor {
  const [first] = matrices
  const shape = [first.shape[0], matrices.reduce((all, matrix) => all + matrix.shape[1], 0)]
  return apply('ConcatV2', [...matrices, first.graph.constant(1, 'int32')], shape, {
    attributes: typed(first, { N: attribute.int(matrices.length) }),
  })
}

/** The same bits, read as another type. A wider type takes up the last axis, and a narrower one adds it. */
export const bitcast = (x: Tensor, dtype: Tensor['dtype'], shape: Shape): Tensor =>
  apply('Bitcast', [x], shape, { attributes: typed(x, { type: attribute.type(dtype) }), dtype })

// Reductions

function broadcastLike(x: Tensor, like: Tensor): Tensor {
  return apply('BroadcastTo', [x, shapeOf(like)], like.shape)
}

/** Keeps the summed axes, at size 1. */
export function sumAlong(x: Tensor, axes: number[]): Tensor {
  const shape = x.shape.map((size, axis) => (axes.includes(axis) ? 1 : size))
  return apply('Sum', [x, x.graph.constant(axes, 'int32')], shape, {
    attributes: typed(x, { keep_dims: attribute.flag(true) }),
    rules: () => [[x, (up) => broadcastLike(up, x)]],
  })
}

export const sumAll = (x: Tensor): Tensor => reshape(sumAlong(x, [...x.shape.keys()]), [])

/** Σ x² / 2. */
export const halfSquaredNorm = (x: Tensor): Tensor =>
  apply('L2Loss', [x], [], { rules: () => [[x, (up) => mul(x, up)]] })

// Arithmetic, broadcasting as NumPy does. Only a size that is known to be 1 is stretched.

function broadcastShape(a: Shape, b: Shape): Shape {
  return Array.from({ length: Math.max(a.length, b.length) }, (_, axis) => {
    const [left, right] = [a, b].map((shape) => shape.at(-1 - axis) ?? 1)
    if (left === 1 || right === 1) return left * right
    if (left !== right && left !== ANY && right !== ANY) throw new Error(`Shapes [${a}] and [${b}] do not broadcast`)
    return Math.max(left, right)
  }).toReversed()
}

/** Sums a gradient over the axes along which `input` was stretched. */
function unbroadcast(gradient: Tensor, input: Tensor): Tensor {
  const extra = gradient.shape.length - input.shape.length
  const axes = [...gradient.shape.keys()].filter(
    (axis) => axis < extra || (input.shape[axis - extra] === 1 && gradient.shape[axis] !== 1),
  )
  if (axes.length === 0) return gradient
  return extra === 0 ? sumAlong(gradient, axes) : reshapeTo(sumAlong(gradient, axes), shapeOf(input), input.shape)
}

type BinaryRule = (up: Tensor, a: Tensor, b: Tensor, result: Tensor) => Tensor
type Binary = (a: Tensor, b: Tensor | number) => Tensor

function binary(op: string, left: BinaryRule, right: BinaryRule): Binary {
  return (a, operand) => {
    const b = typeof operand === 'number' ? a.graph.constant(operand, a.dtype) : operand
    return apply(op, [a, b], broadcastShape(a.shape, b.shape), {
      rules: (result) => [
        [a, (up) => unbroadcast(left(up, a, b, result()), a)],
        [b, (up) => unbroadcast(right(up, a, b, result()), b)],
      ],
    })
  }
}

const passOn: BinaryRule = (up) => up

export const add: Binary = binary('AddV2', passOn, passOn)
export const sub: Binary = binary('Sub', passOn, (up) => mul(up, -1))
export const mul: Binary = binary(
  'Mul',
  (up, _, b) => mul(up, b),
  (up, a) => mul(up, a),
)
export const div: Binary = binary(
  'RealDiv',
  (up, _, b) => div(up, b),
  (up, _, b, result) => mul(mul(up, div(result, b)), -1),
)
export const maximum: Binary = binary(
  'Maximum',
  (up, a, b) => mul(up, atLeast(a, b)),
  (up, a, b) => sub(up, mul(up, atLeast(a, b))),
)

/** 1 where a ≥ b, else 0. */
export function atLeast(a: Tensor, b: Tensor): Tensor {
  const holds = apply('GreaterEqual', [a, b], broadcastShape(a.shape, b.shape), { dtype: 'bool' })
  const attributes = { SrcT: attribute.type('bool'), DstT: attribute.type('float') }
  return apply('Cast', [holds], holds.shape, { attributes, dtype: 'float' })
}

type Unary = (x: Tensor) => Tensor

function unary(op: string, slope: (x: Tensor, result: Tensor) => Tensor): Unary {
  return (x) => apply(op, [x], x.shape, { rules: (result) => [[x, (up) => mul(up, slope(x, result()))]] })
}

export const exp: Unary = unary('Exp', (_, result) => result)
export const square: Unary = unary('Square', (x) => mul(x, 2))
export const rsqrt: Unary = unary('Rsqrt', (_, result) => mul(mul(square(result), result), -0.5))
export const log: Unary = unary('Log', (x) => square(rsqrt(x)))
export const sqrt: Unary = unary('Sqrt', (x) => mul(rsqrt(x), 0.5))
export const erf: Unary = unary('Erf', (x) => mul(exp(mul(square(x), -1)), 2 / Math.sqrt(Math.PI)))

// Linear algebra

/** Swaps the last two axes. */
function transpose(x: Tensor): Tensor {
  const axes = [...x.shape.keys()]
  axes.push(...axes.splice(-2).toReversed())
  const shape = axes.map((axis) => x.shape[axis])
  return apply('Transpose', [x, x.graph.constant(axes, 'int32')], shape, { rules: () => [[x, transpose]] })
}

/**
 * aᵀ · b. A processor is slow to read an operand transposed, so the narrower one is, and the result is turned back.
 * A width that follows the batch is taken to be the larger.
 */
export function transposedProduct(a: Tensor, b: Tensor): Tensor {
  const [ofA, ofB] = [a, b].map(({ shape }) => (shape.at(-1) === ANY ? Infinity : shape.at(-1)!))
  return ofA > ofB ? transpose(matMul(b, a, true)) : matMul(a, b, true)
}

/** Multiplies the last two axes. Any before them are batch axes, and must be alike. */
export function matMul(a: Tensor, b: Tensor, transposeA = false, transposeB = false): Tensor {
  const shape = [...a.shape.slice(0, -2), a.shape.at(transposeA ? -1 : -2)!, b.shape.at(transposeB ? -2 : -1)!]
  const [op, flagA, flagB] =
    shape.length === 2 ? ['MatMul', 'transpose_a', 'transpose_b'] : ['BatchMatMulV2', 'adj_x', 'adj_y']
  const toB = (up: Tensor): Tensor => {
    if (transposeA) return transposeB ? matMul(up, a, true, true) : matMul(a, up)
    return transposeB ? transposedProduct(up, a) : transposedProduct(a, up)
  }
  return apply(op, [a, b], shape, {
    attributes: typed(a, { [flagA]: attribute.flag(transposeA), [flagB]: attribute.flag(transposeB) }),
    rules: () => [
      [a, (up) => (transposeA ? matMul(b, up, transposeB, true) : matMul(up, b, false, !transposeB))],
      [b, toB],
    ],
  })
}

/**
 * [rows, D] → [D], as a product with ones. A processor's `Sum` over rows is several times slower, and on a GPU
 * `BiasAddGrad` times its own variants again for every new number of rows.
 */
export function sumRows(x: Tensor): Tensor {
  const ones = filled(stack([x.graph.constant(1, 'int32'), sizeAlong(x, 0)]), 1, [1, x.shape[0]])
  return reshape(matMul(ones, x), [x.shape[1]])
}

export function biasAdd(x: Tensor, bias: Tensor): Tensor {
  return apply('BiasAdd', [x, bias], x.shape, {
    rules: () => [
      [x, (up) => up],
      [bias, sumRows],
    ],
  })
}

// Indexing along the first axis. Each is the other's gradient.

export function gather(table: Tensor, rows: Tensor): Tensor {
  return apply('GatherV2', [table, rows, table.graph.constant(0, 'int32')], [...rows.shape, ...table.shape.slice(1)], {
    attributes: { Tparams: attribute.type(table.dtype), Tindices: attribute.type(rows.dtype), Taxis: INT32 },
    rules: () => [
      [
        table,
        (up) => segmentSum(up, rows, table.shape[0] === ANY ? sizeAlong(table, 0) : table.shape[0]),
        (others, up) => addToRows(others, rows, up),
      ],
    ],
  })
}

/** `table`, with row i of `x` added to row `rows[i]`. It has no gradient. */
export function addToRows(table: Tensor, rows: Tensor, x: Tensor): Tensor {
  const inputs = [table, reshape(rows, [ANY, 1]), reshape(x, [ANY, ...table.shape.slice(1)])]
  return apply('TensorScatterAdd', inputs, table.shape, {
    attributes: typed(table, { Tindices: attribute.type(rows.dtype) }),
  })
}

/** Scatter-add: row i of `x` is added to row `segments[i]` of a result with `count` rows. */
export function segmentSum(x: Tensor, segments: Tensor, count: Tensor | number): Tensor {
  const [size, rows] = typeof count === 'number' ? [count, x.graph.constant(count, 'int32')] : [ANY, count]
  return apply('UnsortedSegmentSum', [x, segments, rows], [size, ...x.shape.slice(segments.shape.length)], {
    attributes: typed(x, { Tindices: attribute.type(segments.dtype) }),
    rules: () => [[x, (up) => gather(up, segments)]],
  })
}

/** The largest of each segment's rows, or 0 if that is larger. Rows that tie for it share its gradient. */
export function segmentPeak(x: Tensor, segments: Tensor, count: Tensor): Tensor {
  const toWinners = (up: Tensor): Tensor => {
    const wins = atLeast(x, gather(largest, segments))
    return mul(gather(div(up, maximum(segmentSum(wins, segments, count), 1)), segments), wins)
  }
  const largest: Tensor = apply('UnsortedSegmentMax', [x, segments, count], [ANY, ...x.shape.slice(1)], {
    attributes: typed(x, { Tindices: INT32 }),
    rules: () => [[x, toWinners]],
  })
  return maximum(largest, 0)
}

/** x [M, V] → the column of each row's largest value, [M]. */
export function argMax(x: Tensor): Tensor {
  return apply('ArgMax', [x, x.graph.constant(1, 'int32')], [x.shape[0]], {
    attributes: typed(x, { output_type: INT32 }),
    dtype: 'int32',
  })
}

// Probabilities, over the last axis

export function softmax(x: Tensor): Tensor {
  return apply('Softmax', [x], x.shape, {
    rules: (result) => [[x, (up) => mul(sub(up, sumAlong(mul(up, result()), [x.shape.length - 1])), result())]],
  })
}
