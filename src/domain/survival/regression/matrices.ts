// The little algebra that a regression on a few columns needs.
import gammainc from '@stdlib/math-base-special-gammainc'
import { dot, indices } from '../../base/arrays.ts'

export type Matrix = number[][]

export const zeros = (size: number): number[] => Array.from({ length: size }, () => 0)
export const square = (size: number): Matrix => indices(size).map(() => zeros(size))

export const times = (matrix: Matrix, vector: number[]): number[] => matrix.map((row) => dot(row, vector))

export const within = (matrix: Matrix, places: number[]): Matrix =>
  places.map((row) => places.map((column) => matrix[row][column]))

export function addScaled(total: number[], scale: number, vector: ArrayLike<number>): void {
  for (let at = 0; at < total.length; at++) total[at] += scale * vector[at]
}

export function addOuter(total: Matrix, scale: number, vector: ArrayLike<number>): void {
  for (let row = 0; row < total.length; row++) if (vector[row] !== 0) addScaled(total[row], scale * vector[row], vector)
}

/** A column with a smaller standardised weight is not worth naming. */
const TAKES_PART = 0.1

/**
 * Inverts a covariance or information matrix by Goodnight's sweep. A column that earlier ones explain, but for a share
 * of `tolerance`, gets zeros, and `dependent` says which those are.
 */
export function invert(
  matrix: Matrix,
  tolerance = (_column: number) => 1e-12,
): { inverse: Matrix; dependent: Map<number, number[]> } {
  const cells = matrix.map((row) => [...row])
  const dependent = new Map<number, number[]>()
  for (const [at, own] of cells.entries()) {
    const pivot = own[at]
    if (!(pivot > tolerance(at) * matrix[at][at] && pivot > 0)) {
      const weight = (other: number): number =>
        Math.abs(cells[other][at]) * Math.sqrt(matrix[other][other] / matrix[at][at])
      dependent.set(
        at,
        indices(at).filter((other) => !dependent.has(other) && weight(other) > TAKES_PART),
      )
      continue
    }
    own[at] = 1
    for (let column = 0; column < own.length; column++) own[column] /= pivot
    for (const row of cells) {
      if (row === own) continue
      const factor = row[at]
      row[at] = 0
      addScaled(row, -factor, own)
    }
  }
  const inverse = cells.map((row, at) =>
    row.map((cell, column) => (dependent.has(at) || dependent.has(column) ? 0 : cell)),
  )
  return { inverse, dependent }
}

export type ChiSquare = { statistic: number; degrees: number; p: number }

/** Whether `values`, which have this covariance, differ from zero. Null where that cannot be told. */
export function chiSquare(values: number[], covariance: Matrix): ChiSquare | null {
  const { inverse, dependent } = invert(covariance)
  const statistic = dot(values, times(inverse, values))
  const degrees = values.length
  if (degrees === 0 || dependent.size > 0 || !(statistic >= 0)) return null
  return { statistic, degrees, p: gammainc(statistic / 2, degrees / 2, true, true) }
}
