// Applies the rules to a whole extract: who is in, and where the others were lost.
import type { Day } from '../../shared/days.ts'
import type { CohortRules } from '../../shared/study.ts'
import { sum } from '../arrays.ts'
import type { CodeEntry, PatientRecord } from '../record.ts'
import { type FollowUp, countStatus } from '../survival/follow-up.ts'
import { type Step, compileRules } from './rules.ts'

export type Member = FollowUp & { record: PatientRecord; indexDay: Day }

export type CohortCounts = {
  attrition: (Step & { patients: number })[]
  patients: number
  outcomes: number
  deaths: number
  censored: number
  personDays: number
}

export type Cohort = { members: Member[]; counts: CohortCounts; unmatchedPatterns: string[] }

export function buildCohort(records: Iterable<PatientRecord>, codes: CodeEntry[], rules: CohortRules): Cohort {
  const { steps, unmatchedPatterns, assess } = compileRules(rules, codes)
  const attrition = steps.map((step) => ({ ...step, patients: 0 }))
  const members: Member[] = []
  for (const record of records) {
    const { passed, indexDay, followUp } = assess(record)
    for (let step = 0; step < passed; step++) attrition[step].patients++
    if (followUp) members.push({ record, indexDay: indexDay!, time: followUp.time, status: followUp.status })
  }
  const counts = {
    attrition,
    patients: members.length,
    outcomes: countStatus(members, 1),
    deaths: countStatus(members, 2),
    censored: countStatus(members, 0),
    personDays: sum(members.map(({ time }) => time)),
  }
  return { members, counts, unmatchedPatterns }
}

export function emptyCohortAdvice({ counts, unmatchedPatterns }: Cohort): string {
  const { step, label } = counts.attrition.find(({ patients }) => patients === 0)!
  const remedy = step === 'index' ? 'Check the index and the end of observation' : 'Loosen that rule or an earlier one'
  const unmatched =
    unmatchedPatterns.length > 0 ? ` No code in the extract matches ${unmatchedPatterns.join(', ')}.` : ''
  return `The cohort is empty: nobody is left at the step "${label}".${unmatched} ${remedy}.`
}
