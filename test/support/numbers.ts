import { expect } from 'vitest'

function largestGap(actual, expected) {
  expect(actual.length).toBe(expected.length)
  return Array.from(actual).reduce((gap, value, at) => Math.max(gap, Math.abs(value - expected[at])), 0)
}

export function expectClose(actual, expected, tolerance, label = '') {
  expect(largestGap(actual, expected), label).toBeLessThanOrEqual(tolerance)
}
