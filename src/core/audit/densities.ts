import type { Densities } from '../../shared/audit.ts'
import { indices } from '../arrays.ts'

/** Bins are the first of `widths` of which about `most` cover the values, and an empty one closes each end. */
export function densities<Name extends string>(
  samples: Record<Name, Float64Array>,
  widths: number[],
  most: number,
): Densities<Name> {
  const lists = Object.entries<Float64Array>(samples)
  let [low, high] = [Infinity, -Infinity]
  for (const [, values] of lists) {
    for (const value of values) {
      low = Math.min(low, value)
      high = Math.max(high, value)
    }
  }
  const width = widths.find((each) => (high - low) / each <= most) ?? widths.at(-1)!
  const first = Math.floor(low / width) - 1
  const x = indices(Math.floor(high / width) + 2 - first).map((bin) => Number(((first + bin + 0.5) * width).toFixed(6)))
  const heights = (values: Float64Array): number[] => {
    const counts = x.map(() => 0)
    for (const value of values) counts[Math.floor(value / width) - first]++
    return counts.map((count) => count / (values.length * width))
  }
  return { x, y: Object.fromEntries(lists.map(([name, values]) => [name, heights(values)])) as Record<Name, number[]> }
}
