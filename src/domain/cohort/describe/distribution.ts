// The values that a criterion is asked about, among the patients who get as far as it.
import { max, min, quantileSorted, tickStep } from 'd3-array'
import { indices } from '../../base/arrays.ts'
import type { CodeEntry, PatientRecord } from '../../record/record.ts'
import type { Probe } from '../../study/criteria.ts'
import type { CohortRules } from '../../study/study.ts'
import { resolvePatterns } from '../codes/code-sets.ts'
import type { Conventions } from '../conventions.ts'
import { lastValue, resultReader, unitsOf } from '../readings.ts'
import { type Remember, forgetful } from '../remember.ts'
import { compileRules } from '../rules.ts'
import type { Sample } from '../sample.ts'
import { NO_RESULT, covariateOf, covariateTest, measurementTest } from '../value-criteria.ts'

/** From `from` up to, but without, `to`. An open bin also holds the few values beyond its outer edge. */
export type Bin = { from: number; to: number; open?: 'below' | 'above'; patients: number; passing: number }

export type Distribution = {
  /** Set where every count of patients here is one of their index days. */
  unit?: 'index day'
  patients: number
  missing: number
  /** Of those who have a value. */
  passing: number
  /** For a measurement: the result that stands for each patient, its unit, and all that the extract has. */
  measured?: { shows: keyof typeof PICKS; unit: string; units: string[] }
  bins: Bin[]
  /** For a category, the commonest first. */
  levels: { level: string; patients: number }[]
}

const PICKS = {
  last: lastValue,
  lowest: (readings) => min(readings, ({ value }) => value),
  highest: (readings) => max(readings, ({ value }) => value),
} satisfies Record<string, typeof lastValue>

const ABOUT_BINS = 20
/** A few wild values must not squeeze the rest into one bar. */
const TAIL = 0.01
const ROUNDING = 1e-12

const tidy = (value: number): number => Number(value.toPrecision(12))

function binned(values: number[], passes: boolean[]): Bin[] {
  if (values.length === 0) return []
  const sorted = new Float64Array(values).toSorted()
  const inner = [TAIL, 1 - TAIL].map((share) => quantileSorted(sorted as ArrayLike<number> as number[], share)!)
  const [low, high] = inner[0] < inner[1] ? inner : [sorted[0], sorted.at(-1)!]
  const width = Math.max(low < high ? tickStep(low, high, ABOUT_BINS) : 1, sorted.every(Number.isInteger) ? 1 : 0)
  // A value on an edge belongs to the bin above, even where dividing leaves it a hair short.
  const placeOf = (value: number): number => Math.floor(value / width + ROUNDING * Math.abs(value / width))
  const first = placeOf(low)
  const bins = indices(placeOf(high) - first + 1).map((bin): Bin => ({
    from: tidy((first + bin) * width),
    to: tidy((first + bin + 1) * width),
    patients: 0,
    passing: 0,
  }))
  values.forEach((value, row) => {
    const place = placeOf(value) - first
    const bin = bins[Math.max(0, Math.min(bins.length - 1, place))]
    if (place < 0 || place >= bins.length) bin.open = place < 0 ? 'below' : 'above'
    bin.patients++
    if (passes[row]) bin.passing++
  })
  return bins
}

/** With `any`, one limit is met exactly when the most extreme result meets it. */
function pickFor(probe: Probe & { of: string }): keyof typeof PICKS {
  const hasLower = (probe.atLeast ?? probe.above) !== undefined
  const hasUpper = (probe.atMost ?? probe.below) !== undefined
  return probe.of === 'last' || hasLower === hasUpper ? 'last' : hasLower ? 'highest' : 'lowest'
}

type Reader = Pick<Distribution, 'measured'> & {
  valueOf: (sample: Sample) => number | string | undefined
  passes: (sample: Sample) => boolean
}

function readerFor(probe: Probe, codes: CodeEntry[], remember: Remember): Reader {
  if ('covariate' in probe) {
    const { passes } = covariateTest({ ...probe, missing: 'drop' }, '')
    return { passes, valueOf: (sample) => covariateOf(sample, probe.covariate) }
  }
  const { has } = resolvePatterns(probe.measurement, codes)
  const { unit, read } = resultReader(probe, has, codes)
  const shows = pickFor(probe)
  const picked = remember(
    [probe.measurement, probe.window, unit, shows],
    (sample) => PICKS[shows](read(sample)) ?? NO_RESULT,
  )
  return {
    measured: { shows, unit, units: unitsOf(has, codes) },
    passes: measurementTest({ ...probe, missing: 'drop' }, '', has, codes, remember).passes,
    valueOf: (sample) => (picked(sample) === NO_RESULT ? undefined : picked(sample)),
  }
}

/** Those who pass every rule up to the last criterion, each with a row for `Findings`. */
export function eligibleSamples(
  records: Iterable<PatientRecord>,
  codes: CodeEntry[],
  rules: CohortRules,
  conventions: Conventions,
): Sample[] {
  const { steps, assessAll } = compileRules(rules, codes, conventions)
  const needed = steps.findLastIndex(({ step }) => step === 'criterion' || step === 'priorObservation') + 1
  const samples: (Sample & { row: number })[] = []
  for (const record of records)
    for (const { passed, indexDay } of assessAll(record))
      if (passed >= needed) samples.push({ record, indexDay: indexDay!, row: samples.length })
  return samples
}

export function distributionOf(
  samples: Sample[],
  codes: CodeEntry[],
  probe: Probe,
  remember = forgetful,
): Distribution {
  const { measured, valueOf, passes } = readerFor(probe, codes, remember)
  const numbers = { values: [] as number[], passes: [] as boolean[] }
  const levels = new Map<string, number>()
  const counts = { patients: samples.length, missing: 0, passing: 0 }
  for (const sample of samples) {
    const [value, isPassing] = [valueOf(sample), passes(sample)]
    if (isPassing) counts.passing++
    if (value === undefined) counts.missing++
    else if (typeof value === 'string') levels.set(value, (levels.get(value) ?? 0) + 1)
    else {
      numbers.values.push(value)
      numbers.passes.push(isPassing)
    }
  }
  return {
    ...counts,
    measured,
    bins: binned(numbers.values, numbers.passes),
    levels: [...levels].map(([level, patients]) => ({ level, patients })).toSorted((a, b) => b.patients - a.patients),
  }
}
