// Code vectors as the rows of one array.
import { dot, indices } from '../base/arrays.ts'
import { moments } from './statistics.ts'

export type Vectors = { count: number; width: number; data: Float32Array }

/** Row i belongs to `codes[i]`, which `patients[i]` training patients have. */
export type Embeddings = { codes: string[]; patients: number[]; vectors: Vectors }

export const rowOf = ({ width, data }: Vectors, row: number): Float32Array =>
  data.subarray(row * width, (row + 1) * width)

export const lengthOfRow = (vectors: Vectors, row: number): number =>
  Math.sqrt(dot(rowOf(vectors, row), rowOf(vectors, row)))

/** Scaled to length 1, so that a dot product is a cosine. A row of zeros stays as it is. */
export function unitVectors(vectors: Vectors): Vectors {
  const lengths = indices(vectors.count).map((row) => lengthOfRow(vectors, row) || 1)
  return { ...vectors, data: vectors.data.map((value, at) => value / lengths[Math.floor(at / vectors.width)]) }
}

export function onlyRows(embeddings: Embeddings, isKept: (row: number) => boolean): Embeddings {
  const { codes, patients, vectors } = embeddings
  const rows = indices(codes.length).filter(isKept)
  if (rows.length === codes.length) return embeddings
  const data = new Float32Array(rows.length * vectors.width)
  rows.forEach((row, place) => data.set(rowOf(vectors, row), place * vectors.width))
  return {
    codes: rows.map((row) => codes[row]),
    patients: rows.map((row) => patients[row]),
    vectors: { count: rows.length, width: vectors.width, data },
  }
}

/** Only the codes that some training patient has. The others have no frequency to audit. */
export const seenInTraining = (embeddings: Embeddings): Embeddings =>
  onlyRows(embeddings, (row) => embeddings.patients[row] > 0)

/** What is left of each dimension after its least-squares line on log frequency. An unseen code counts as seen once. */
export function detrended({ codes, patients, vectors }: Embeddings): Embeddings {
  const { count, width, data } = vectors
  const seen = indices(count).filter((row) => patients[row] > 0)
  const { mean: centre, sd } = moments(seen.map((row) => Math.log(patients[row])))
  const logs = patients.map((number) => Math.log(Math.max(1, number)) - centre)
  const spread = sd > 1e-12 ? sd ** 2 * (seen.length - 1) : Infinity

  const [means, slopes] = [new Float64Array(width), new Float64Array(width)]
  for (const row of seen) {
    for (let column = 0; column < width; column++) {
      means[column] += data[row * width + column] / seen.length
      slopes[column] += (data[row * width + column] * logs[row]) / spread
    }
  }
  const residuals = data.map(
    (value, at) => value - means[at % width] - slopes[at % width] * logs[Math.floor(at / width)],
  )
  return { codes, patients, vectors: { count, width, data: residuals } }
}

/** One row's dot product with every row. Four rows at a time, which about halves the time. */
export function similarities(
  { count, width, data }: Vectors,
  row: number,
  into = new Float64Array(count),
): Float64Array {
  const own = Float64Array.from(data.subarray(row * width, (row + 1) * width))
  let other = 0
  for (; other + 4 <= count; other += 4) {
    let a = 0
    let b = 0
    let c = 0
    let d = 0
    for (let column = 0, at = other * width; column < width; column++, at++) {
      const value = own[column]
      a += value * data[at]
      b += value * data[at + width]
      c += value * data[at + 2 * width]
      d += value * data[at + 3 * width]
    }
    into[other] = a
    into[other + 1] = b
    into[other + 2] = c
    into[other + 3] = d
  }
  for (; other < count; other++) into[other] = dot(own, data.subarray(other * width, (other + 1) * width))
  return into
}

/** The places of the `count` highest scores that are allowed, highest first. Of equal scores, the earlier wins. */
export function highest(scores: Float64Array, count: number, allowed: (place: number) => boolean): number[] {
  const best: number[] = []
  let least = -Infinity
  for (let place = 0; place < scores.length; place++) {
    if (scores[place] <= least || !allowed(place)) continue
    let at = Math.min(best.length, count - 1)
    for (; at > 0 && scores[best[at - 1]] < scores[place]; at--) best[at] = best[at - 1]
    best[at] = place
    if (best.length === count) least = scores[best[count - 1]]
  }
  return best
}
