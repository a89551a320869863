// Takes one patient through a cohort's rules, in the order of docs/studies.md.
import { type Day, completedYears, dayFromIso } from '../../shared/days.ts'
import { Refusal } from '../../shared/errors.ts'
import type { CohortRules } from '../../shared/study.ts'
import { type CodeEntry, type Events, type PatientRecord, activeSpan } from '../record.ts'
import type { FollowUp } from '../survival/follow-up.ts'
import { resolvePatterns } from './code-sets.ts'
import { mergedStays } from './stays.ts'

export type StepName =
  'all' | 'index' | 'dischargedAlive' | 'age' | 'priorObservation' | 'criterion' | 'priorOutcome' | 'timeAtRisk'

export type Step = { step: StepName; label: string }

/** `passed` counts the steps that the patient got through. Only members have a follow-up. */
export type Verdict = { passed: number; indexDay?: Day; followUp?: FollowUp }

export type CompiledRules = { steps: Step[]; unmatchedPatterns: string[]; assess: (record: PatientRecord) => Verdict }

type Candidate = { record: PatientRecord; indexDay: Day; start: Day; end: Day; outcomeDay: Day }
type Test = Step & { passes: (candidate: Candidate) => boolean }

const NEVER = Infinity

const UNKNOWN_END =
  'The extract does not say when observation ends for every patient in this cohort, so follow-up is undefined. ' +
  'Choose an end of observation: in a study file, set cohort.observationEnd to {"date": "YYYY-MM-DD"} (the last day ' +
  'that the export covers) or {"daysAfterLastEvent": N}.'

function firstIn(events: Events, has: Uint8Array, from: Day): Day {
  for (let event = 0; event < events.length; event++) {
    if (has[events.code(event)] && events.day(event) >= from) return events.day(event)
  }
  return NEVER
}

/** The first day from `from` on with a matching event, by its own code or its source code. */
function firstMatch({ events, sources }: PatientRecord, has: Uint8Array, from = -Infinity): Day {
  return Math.min(firstIn(events, has, from), firstIn(sources, has, from))
}

/** Stops counting at `enough`. */
function matchingDays(record: PatientRecord, has: Uint8Array, from: Day, to: Day, enough: number): number {
  let days = 0
  for (let day = firstMatch(record, has, from); day <= to; day = firstMatch(record, has, day + 1))
    if (++days >= enough) break
  return days
}

function isOfAge({ record, indexDay }: Candidate, [youngest, oldest]: CohortRules['age']): boolean {
  if (youngest === null && oldest === null) return true
  if (record.birth === null) return false
  const age = completedYears(record.birth, indexDay)
  return age >= (youngest ?? -Infinity) && age <= (oldest ?? Infinity)
}

function chosenEnd(record: PatientRecord, choice: CohortRules['observationEnd']): Day | undefined {
  if (!choice) return undefined
  return 'date' in choice ? dayFromIso(choice.date) : activeSpan(record)![1] + choice.daysAfterLastEvent
}

/** The period that holds the index day. A chosen end replaces the last period's, and closes no gap before it. */
function observationAround(record: PatientRecord, indexDay: Day, chosen?: Day): [Day, Day] | undefined {
  const period = record.observation.findLast(({ start }) => start !== null && start <= indexDay)
  if (!period) return undefined
  const isLast = period === record.observation.at(-1)
  const end = chosen === undefined ? period.end : isLast ? chosen : Math.min(chosen, period.end ?? NEVER)
  if (end === null) throw new Refusal(UNKNOWN_END)
  return indexDay <= end ? [period.start!, end] : undefined
}

function followUpOf({ record, indexDay, end, outcomeDay }: Candidate, horizonDays: number): FollowUp {
  const last = Math.min(outcomeDay, record.death ?? NEVER, end, indexDay + horizonDays)
  return { time: last - indexDay, status: last === outcomeDay ? 1 : last === record.death ? 2 : 0 }
}

export function compileRules(rules: CohortRules, codes: CodeEntry[]): CompiledRules {
  const unmatched = new Set<string>()
  const resolve = (patterns: string[]): Uint8Array => {
    const set = resolvePatterns(patterns, codes)
    for (const pattern of set.unmatched) unmatched.add(pattern)
    return set.has
  }

  const indexCodes = rules.index === 'discharge' ? undefined : resolve(rules.index)
  const indexDayOf = (record: PatientRecord): Day =>
    indexCodes ? firstMatch(record, indexCodes) : (mergedStays(record.visits)[0]?.end ?? NEVER)

  const outcomeCodes = Array.isArray(rules.outcome) ? resolve(rules.outcome) : undefined
  const outcomeDayOf = (record: PatientRecord, indexDay: Day): Day => {
    if (outcomeCodes) return firstMatch(record, outcomeCodes)
    if (rules.outcome === 'death') return record.death ?? NEVER
    return mergedStays(record.visits).find(({ start }) => start > indexDay)?.start ?? NEVER
  }

  const dischargedAlive: Test = {
    step: 'dischargedAlive',
    label: 'Alive the day after discharge',
    passes: ({ record, indexDay }) => (record.death ?? NEVER) > indexDay,
  }
  const criteria = rules.criteria.map(({ name, codes: patterns, window: [from, to], min, max }, place): Test => {
    const has = resolve(patterns)
    const passes = ({ record, indexDay }: Candidate): boolean => {
      const days = matchingDays(record, has, indexDay + (from ?? -Infinity), indexDay + (to ?? 0), (max ?? min - 1) + 1)
      return days >= min && days <= (max ?? Infinity)
    }
    return { step: 'criterion', label: name || `Criterion ${place + 1}`, passes }
  })
  const tests: Test[] = [
    ...(indexCodes ? [] : [dischargedAlive]),
    { step: 'age', label: 'Within the age limits', passes: (candidate) => isOfAge(candidate, rules.age) },
    {
      step: 'priorObservation',
      label: 'Observed long enough beforehand',
      passes: ({ indexDay, start }) => indexDay - start >= rules.priorObservationDays,
    },
    ...criteria,
    {
      step: 'priorOutcome',
      label: 'No outcome by the index day',
      passes: ({ indexDay, outcomeDay }) => outcomeDay > indexDay,
    },
    {
      step: 'timeAtRisk',
      label: 'At least one day of follow-up',
      passes: (candidate) => followUpOf(candidate, rules.horizonDays).time >= 1,
    },
  ]
  const opening: Step[] = [
    { step: 'all', label: 'Everyone in the extract' },
    { step: 'index', label: indexCodes ? 'Index code during observation' : 'First discharge during observation' },
  ]

  function assess(record: PatientRecord): Verdict {
    const indexDay = indexDayOf(record)
    if (indexDay === NEVER) return { passed: 1 }
    const period = observationAround(record, indexDay, chosenEnd(record, rules.observationEnd))
    if (!period) return { passed: 1, indexDay }
    const candidate = { record, indexDay, start: period[0], end: period[1], outcomeDay: outcomeDayOf(record, indexDay) }
    const failed = tests.findIndex((test) => !test.passes(candidate))
    if (failed >= 0) return { passed: opening.length + failed, indexDay }
    return { passed: opening.length + tests.length, indexDay, followUp: followUpOf(candidate, rules.horizonDays) }
  }

  const steps = [...opening, ...tests.map(({ step, label }) => ({ step, label }))]
  return { steps, unmatchedPatterns: [...unmatched], assess }
}
