// The rules that a patient with an index day must pass, each with what it found in their record.
import { DAYS_PER_YEAR, type Day, completedYears, dayFromIso, dayName } from '../base/days.ts'
import { between } from '../base/phrases.ts'
import { counted } from '../base/words.ts'
import { diedAtDischarge } from '../record/stays.ts'
import type { CodeCriterion } from '../study/criteria.ts'
import type { CohortRules } from '../study/study.ts'
import { type Finder, NEVER, confirmed } from './occurrences.ts'
import type { Remember } from './remember.ts'
import type { Sample } from './sample.ts'

/** In years: about a week. */
const NEAR_A_BIRTHDAY = 0.02
const NO_AGE = Infinity

export type StepName =
  | 'all'
  | 'index'
  | 'dischargedAlive'
  | 'period'
  | 'age'
  | 'sex'
  | 'priorObservation'
  | 'criterion'
  | 'priorOutcome'
  | 'timeAtRisk'
  | 'external'

/** `isIdle` marks a rule that is not set, and so can remove nobody. */
export type Step = { step: StepName; label: string; isIdle?: boolean }

export const activeSteps = <T extends Pick<Step, 'isIdle'>>(steps: T[]): T[] => steps.filter(({ isIdle }) => !isIdle)

/** `start` is that of the period of observation that holds the index day. Eligibility never asks when it ends. */
export type Candidate = Sample & { start: Day }
export type Test<Of = Candidate> = Step & {
  passes: (candidate: Of) => boolean
  found: (candidate: Of) => string
  /** For a criterion on a value: whether the patient has none. */
  lacks?: (sample: Sample) => boolean
}

const isWithin = (value: number, from: number | null, to: number | null | undefined): boolean =>
  value >= (from ?? -Infinity) && value <= (to ?? Infinity)

/** The calendar is slow, and matters only within a few days of a birthday. */
function ageOn(birth: Day, day: Day): number {
  const years = (day - birth) / DAYS_PER_YEAR
  return Math.abs(years - Math.round(years)) > NEAR_A_BIRTHDAY ? Math.floor(years) : completedYears(birth, day)
}

export const DIED_IN_HOSPITAL = 'The stay ended in death.'

export const DISCHARGED_ALIVE: Test = {
  step: 'dischargedAlive',
  label: 'Alive the day after discharge',
  passes: ({ record, indexDay }) => (record.death ?? NEVER) > indexDay && !diedAtDischarge(record.visits, indexDay),
  found({ record: { death, visits }, indexDay }) {
    if (diedAtDischarge(visits, indexDay)) return DIED_IN_HOSPITAL
    return death === null ? 'No death is recorded.' : `Died on ${dayName(death)}.`
  },
}

function periodTest(period: (string | null)[]): Test {
  const days = period.map((date) => (date === null ? null : dayFromIso(date)))
  return {
    step: 'period',
    label: 'Index day in the calendar period',
    passes: ({ indexDay }) => isWithin(indexDay, days[0], days[1]),
    found: ({ indexDay }) => `The index day is ${dayName(indexDay)}; the period runs ${between(period)}.`,
  }
}

function ageTest(limits: CohortRules['age'], remember: Remember): Test {
  const ageOf = remember('age', ({ record: { birth }, indexDay }) => (birth === null ? NO_AGE : ageOn(birth, indexDay)))
  const hasLimit = limits.some((limit) => limit !== null)
  return {
    step: 'age',
    label: 'Within the age limits',
    isIdle: !hasLimit,
    passes(candidate) {
      if (!hasLimit) return true
      const age = ageOf(candidate)
      return age !== NO_AGE && isWithin(age, limits[0], limits[1])
    },
    found: ({ record: { birth }, indexDay }) =>
      `${birth === null ? 'Age unknown' : `Aged ${completedYears(birth, indexDay)}`}; ` +
      `${hasLimit ? `ages ${between(limits)} are eligible` : 'there is no limit'}.`,
  }
}

const SEXES = { F: 'Female', M: 'Male', '': 'Not recorded' }

export function personTests({ period, age, sex, priorObservationDays }: CohortRules, remember: Remember): Test[] {
  const sexTest = (wanted: 'F' | 'M'): Test => ({
    step: 'sex',
    label: SEXES[wanted],
    passes: ({ record }) => record.sex === wanted,
    found: ({ record }) => `${SEXES[record.sex]}.`,
  })
  return [
    ...(period?.some(Boolean) ? [periodTest(period)] : []),
    ageTest(age, remember),
    ...(sex ? [sexTest(sex)] : []),
    {
      step: 'priorObservation',
      label: 'Observed long enough beforehand',
      isIdle: priorObservationDays === 0,
      passes: ({ indexDay, start }) => indexDay - start >= priorObservationDays,
      found: ({ indexDay, start }) =>
        `Observed for ${counted(indexDay - start, 'day')} before the index day; the least is ${priorObservationDays}.`,
    },
  ]
}

export function criterionTest(criterion: CodeCriterion, label: string, find: Finder): Test {
  const { window, min, max } = criterion
  const findFirst = confirmed(find, criterion)
  function matchingDays({ record, indexDay }: Candidate, enough: number): Day[] {
    const days: Day[] = []
    const last = indexDay + (window[1] ?? 0)
    for (let day = findFirst(record, indexDay + (window[0] ?? -Infinity)); day <= last; day = find(record, day + 1))
      if (days.push(day) >= enough) break
    return days
  }
  return {
    step: 'criterion',
    label,
    passes: (candidate) => isWithin(matchingDays(candidate, (max ?? min - 1) + 1).length, min, max),
    found(candidate) {
      const days = matchingDays(candidate, Infinity)
      const needed = max === 0 ? 'none is allowed' : `the rule asks for ${between([min, max ?? null])}`
      if (days.length === 0) return `No matching day in the window; ${needed}.`
      return `${counted(days.length, 'matching day')} in the window, the last on ${dayName(days.at(-1)!)}; ${needed}.`
    },
  }
}
