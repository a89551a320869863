// Cosine similarity within and between the groups. A code is never paired with itself.
import { quantileSorted } from 'd3-array'
import { type Audit, type GroupName, PAIRS, type Pair } from './results.ts'
import { dot, sum } from '../base/arrays.ts'
import { randomBelow, randomStream } from '../base/random.ts'
import { densities } from './densities.ts'
import { type Interval, ascending, holm, meanInterval, moments, welch } from './statistics.ts'
import { type Vectors, rowOf } from './vectors.ts'

const RESAMPLES = 1000

type Rows = Record<GroupName, number[]>

const groupsOf = (pair: Pair): GroupName[] => pair.split('-') as GroupName[]

const byPair = <T>(make: (pair: Pair) => T): Record<Pair, T> =>
  Object.fromEntries(PAIRS.map((pair) => [pair, make(pair)])) as Record<Pair, T>

function cosinesOf(unit: Vectors, first: number[], second: number[]): Float64Array {
  const cosines = first.flatMap((a, place) =>
    (first === second ? first.slice(place + 1) : second.filter((b) => b !== a)).map((b) =>
      dot(rowOf(unit, a), rowOf(unit, b)),
    ),
  )
  return Float64Array.from(cosines)
}

/**
 * The six means under each resampling of the codes. A code has one weight, whichever groups it is in.
 * The sum of all pairs' cosines is the dot product of two weighted sums, less each shared code's pair with itself.
 */
function resampledMeans(unit: Vectors, rows: Rows, seed: number): Record<Pair, number>[] {
  const random = randomStream(seed, 'resample')
  const codes = [...new Set(Object.values(rows).flat())]
  const weights = new Float64Array(unit.count)
  const inBoth = byPair((pair) => {
    const [first, second] = groupsOf(pair).map((group) => new Set(rows[group]))
    return [...first].filter((row) => second.has(row))
  })
  const totalOf = (group: number[]): { weight: number; vector: Float64Array } => {
    const vector = new Float64Array(unit.width)
    for (const row of group) {
      if (weights[row] === 0) continue
      for (let at = 0; at < unit.width; at++) vector[at] += weights[row] * unit.data[row * unit.width + at]
    }
    return { weight: sum(group.map((row) => weights[row])), vector }
  }

  return Array.from({ length: RESAMPLES }, () => {
    weights.fill(0)
    for (let draw = 0; draw < codes.length; draw++) weights[codes[randomBelow(random, codes.length)]]++
    const totals = { comm: totalOf(rows.comm), rare: totalOf(rows.rare), rand: totalOf(rows.rand) }
    return byPair((pair) => {
      const [a, b] = groupsOf(pair).map((group) => totals[group])
      const own = sum(inBoth[pair].map((row) => weights[row] ** 2))
      return (dot(a.vector, b.vector) - own) / (a.weight * b.weight - own)
    })
  })
}

/** A resampling that leaves a small group without a pair has no mean, and is passed over. */
function percentiles(values: number[]): Interval {
  const sorted = [...ascending(values.filter(Number.isFinite))]
  return [quantileSorted(sorted, 0.025) ?? NaN, quantileSorted(sorted, 0.975) ?? NaN]
}

export function compareGroups(unit: Vectors, rows: Rows, seed: number): Pick<Audit, 'cosine' | 'tests' | 'densities'> {
  const cosines = byPair((pair) => cosinesOf(unit, rows[groupsOf(pair)[0]], rows[groupsOf(pair)[1]]))
  const summaries = byPair((pair) => moments(cosines[pair]))
  const resampled = resampledMeans(unit, rows, seed)

  const tests = PAIRS.flatMap((b, place) =>
    PAIRS.slice(place + 1).map((a) => {
      const { t, df, p } = welch(summaries[a], summaries[b])
      const codeCi = percentiles(resampled.map((means) => means[a] - means[b]))
      return { a, b, difference: summaries[a].mean - summaries[b].mean, t, df, p, codeCi }
    }),
  )
  const adjusted = holm(tests.map(({ p }) => p))
  const fewestPairs = Math.min(...PAIRS.map((pair) => summaries[pair].n))
  return {
    cosine: byPair((pair) => {
      const { n, mean, sd } = summaries[pair]
      const codeCi = percentiles(resampled.map((means) => means[pair]))
      return { mean, sd, ci: meanInterval(summaries[pair]), codeCi, pairs: n }
    }),
    tests: tests.map((test, at) => Object.assign(test, { pHolm: adjusted[at] })),
    densities: densities(cosines, [0.01, 0.02, 0.025, 0.05, 0.1], fewestPairs > 5000 ? 90 : 30, [-1, 1]),
  }
}
