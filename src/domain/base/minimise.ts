// Limited-memory BFGS, for smooth convex objectives with too many coefficients for Newton's method.
import { dot } from './arrays.ts'

type Evaluation = { value: number; gradient: Float64Array }
type Change = { step: Float64Array; gradientStep: Float64Array; curvature: number }

const MEMORY = 10
const MOST_ITERATIONS = 500
const MOST_HALVINGS = 40

function plus(a: Float64Array, scale: number, b: Float64Array): Float64Array {
  const result = new Float64Array(a.length)
  for (let at = 0; at < a.length; at++) result[at] = a[at] + scale * b[at]
  return result
}

/** The gradient times the inverse Hessian, as the latest changes estimate it. */
function ascent(gradient: Float64Array, changes: Change[], diagonal: Float64Array): Float64Array {
  const scaled = (vector: Float64Array): Float64Array => vector.map((value, at) => value / diagonal[at])
  let direction = gradient
  const shares = changes.toReversed().map(({ step, gradientStep, curvature }) => {
    const share = dot(step, direction) / curvature
    direction = plus(direction, -share, gradientStep)
    return share
  })
  const latest = changes.at(-1)
  const size = latest ? latest.curvature / dot(latest.gradientStep, scaled(latest.gradientStep)) : 1
  direction = scaled(direction).map((value) => size * value)
  for (const { step, gradientStep, curvature } of changes) {
    direction = plus(direction, shares.pop()! - dot(gradientStep, direction) / curvature, step)
  }
  return direction
}

/** `diagonal` is a rough Hessian diagonal. Stops once a further step would gain less than `tolerance`. */
export function minimise(
  evaluate: (at: Float64Array) => Evaluation,
  start: Float64Array,
  diagonal: Float64Array,
  tolerance: number,
): Float64Array {
  let [point, here] = [start, evaluate(start)]
  let changes: Change[] = []
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const direction = ascent(here.gradient, changes, diagonal)
    const gain = dot(direction, here.gradient)
    if (!(gain > tolerance)) break
    for (let halvings = 0; ; halvings++) {
      if (halvings === MOST_HALVINGS) return point
      const length = 2 ** -halvings
      const candidate = plus(point, -length, direction)
      const there = evaluate(candidate)
      // By convexity a slope that still points downhill proves descent, where rounding hides it in the values.
      const isBetter = there.value <= here.value - 1e-4 * length * gain || dot(there.gradient, direction) >= 0
      if (!Number.isFinite(there.value) || !isBetter) continue
      const [step, gradientStep] = [plus(candidate, -1, point), plus(there.gradient, -1, here.gradient)]
      const curvature = dot(step, gradientStep)
      if (curvature > 0) changes = [...changes.slice(1 - MEMORY), { step, gradientStep, curvature }]
      ;[point, here] = [candidate, there]
      break
    }
  }
  return point
}
