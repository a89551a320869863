// Criteria on a number or a category: what a patient's value is, and whether it passes.
import { max, min } from 'd3-array'
import { dayName } from '../base/days.ts'
import { counted } from '../base/words.ts'
import type { CodeEntry } from '../record/record.ts'
import type { CovariateCriterion, Limits, MeasurementCriterion, ValueCriterion } from '../study/criteria.ts'
import { inUnit, limitsInWords } from './describe/criterion-words.ts'
import type { Test } from './eligibility.ts'
import { type Reading, lastValue, resultReader } from './readings.ts'
import { forgetful } from './remember.ts'
import type { Sample } from './sample.ts'

/** Every real result is finite. */
export const NO_RESULT = Infinity

const meets = (value: number, { below, atMost, atLeast, above }: Limits): boolean =>
  value < (below ?? Infinity) &&
  value <= (atMost ?? Infinity) &&
  value >= (atLeast ?? -Infinity) &&
  value > (above ?? -Infinity)

const hasBothLimits = ({ below, atMost, atLeast, above }: Limits): boolean =>
  (below ?? atMost) !== undefined && (atLeast ?? above) !== undefined

const whenMissing = ({ missing }: ValueCriterion): string =>
  `patients without one are ${missing === 'keep' ? 'kept' : 'left out'}`

export function measurementTest(
  criterion: MeasurementCriterion,
  label: string,
  has: Uint8Array,
  codes: CodeEntry[],
  remember = forgetful,
): Test<Sample> {
  const { unit, read } = resultReader(criterion, has, codes)
  const within = (readings: Reading[]): Reading[] => readings.filter(({ value }) => meets(value, criterion))
  // Without its limits, so that moving one looks nothing up.
  const about = [criterion.measurement, criterion.window, unit]
  const last = remember([...about, 'last'], (sample) => lastValue(read(sample)) ?? NO_RESULT)
  const lowest = remember([...about, 'lowest'], (sample) => min(read(sample), ({ value }) => value)!)
  const highest = remember([...about, 'highest'], (sample) => max(read(sample), ({ value }) => value)!)
  function hasAnyWithin(sample: Sample): boolean {
    if (meets(lowest(sample), criterion) || meets(highest(sample), criterion)) return true
    return hasBothLimits(criterion) && within(read(sample)).length > 0
  }
  return {
    step: 'criterion',
    label,
    lacks: (sample) => last(sample) === NO_RESULT,
    passes(sample) {
      const value = last(sample)
      if (value === NO_RESULT) return criterion.missing === 'keep'
      return criterion.of === 'any' ? hasAnyWithin(sample) : meets(value, criterion)
    },
    found(sample) {
      const readings = read(sample)
      if (readings.length === 0) return `No result${unit && ` in ${unit}`} in the window; ${whenMissing(criterion)}.`
      const limits = inUnit(limitsInWords(criterion), unit)
      if (criterion.of === 'any') {
        const passing = within(readings)
        const latest = passing.at(-1)
        const example = latest ? `, the last ${latest.value} on ${dayName(latest.day)}` : ''
        return `${counted(readings.length, 'result')} in the window, ${passing.length || 'none'} of them ${limits}${example}.`
      }
      const { day } = readings.at(-1)!
      const results = readings.filter((reading) => reading.day === day).length
      const value = inUnit(String(lastValue(readings)), unit)
      return `The last value is ${value}, on ${dayName(day)}${results > 1 ? ` (the mean of ${results})` : ''}; it must be ${limits}.`
    },
  }
}

export function covariateOf(
  { record: { covariates } }: Pick<Sample, 'record'>,
  name: string,
): number | string | undefined {
  return covariates && Object.hasOwn(covariates, name) ? covariates[name] : undefined
}

/** A grade may be written 2 or "2", whichever the extract has. */
const isLevel = (value: number | string, level: number | string): boolean =>
  typeof value === 'number' ? value === Number(level) : value === String(level)

export function covariateTest(criterion: CovariateCriterion, label: string): Test<Sample> {
  const { covariate, oneOf } = criterion
  return {
    step: 'criterion',
    label,
    lacks: (sample) => covariateOf(sample, covariate) === undefined,
    passes(sample) {
      const value = covariateOf(sample, covariate)
      if (value === undefined) return criterion.missing === 'keep'
      return oneOf ? oneOf.some((level) => isLevel(value, level)) : typeof value === 'number' && meets(value, criterion)
    },
    found(sample) {
      const value = covariateOf(sample, covariate)
      if (value === undefined) return `No value of ${covariate}; ${whenMissing(criterion)}.`
      return `The value of ${covariate} is ${value}; it must be ${limitsInWords(criterion)}.`
    },
  }
}
