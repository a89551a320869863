// Applies the rules to a whole extract: who is in, and where the others were lost.
import { advice } from '../base/advice.ts'
import { indices, sum } from '../base/arrays.ts'
import type { CodeEntry, PatientRecord } from '../record/record.ts'
import type { CohortRules } from '../study/study.ts'
import { type Counted, type Size, countOf, weightOfOneIn } from '../survival/counted.ts'
import { type DayTally, type FollowUp, tallyDays } from '../survival/follow-up.ts'
import type { Conventions } from './conventions.ts'
import type { Step } from './eligibility.ts'
import type { Findings, Start } from './findings.ts'
import { forgetful } from './remember.ts'
import { type Verdict, compileRules } from './rules.ts'
import type { Sample } from './sample.ts'

export type Member = Readonly<Sample & FollowUp>

/**
 * Those left after a step. With `everyIndex` a patient is left while one of their index days is, and each step but the
 * first has `rows`, and their `weight` for the rule on small counts.
 */
export type AttritionStep = Step & Size & { weight?: number }

/** Outcomes, deaths, censorings and days are those of rows. */
export type CohortCounts = Counted & {
  attrition: AttritionStep[]
  deaths: number
  censored: number
  personDays: number
}

export type Cohort = {
  members: Member[]
  /** How their follow-up ends, day by day. */
  days: DayTally[]
  counts: CohortCounts
  unmatchedPatterns: string[]
  doubts: string[]
  /**
   * For each step, the rows that it alone keeps out, and the first patient who loses a row to it.
   * `also` marks the later steps at which the others would have been lost.
   * `lacking` counts those that reach a criterion on a value without having one.
   */
  losses: { alone: number; also: boolean[]; example?: string; lacking?: number }[]
  /** For each set of codes, the extract's patients who have one with the value 0 or "no". */
  denials: { title: string; areCounted: boolean; patients: number }[]
  /** Members who have an index code by the end of their first visit. */
  indexedOnFirstVisit: number
}

/** `findings` must come from the same records and conventions, and from rules that `findingsRestOn` finds the same. */
export function buildCohort(
  records: Iterable<PatientRecord>,
  codes: CodeEntry[],
  rules: CohortRules,
  conventions: Conventions,
  findings?: Findings,
): Cohort {
  const remember = findings?.remember ?? forgetful
  const compiled = compileRules(rules, codes, conventions, remember)
  const { steps, unmatchedPatterns, doubts, deniableSets, lacksValue, startsOf, judge, findIndex } = compiled
  const starts = findings?.indexed(records, startsOf) ?? Iterator.from(records).flatMap(startsOf)
  const isOnFirstVisit = remember('on the first visit', ({ record, indexDay }) => {
    const firstCode = rules.indexEvent?.secondAfterDays ? findIndex(record, -Infinity) : indexDay
    return Number(firstCode <= record.visits.end(0))
  })
  const { everyIndex } = rules
  const attrition = steps.map((step, place): AttritionStep => ({
    ...step,
    patients: 0,
    ...(everyIndex && place > 0 && { rows: 0, weight: 0 }),
  }))
  const members: Member[] = []
  const losses: Cohort['losses'] = steps.map(() => ({ alone: 0, also: steps.map(() => false) }))
  const denials = deniableSets.map(({ title, areCounted }) => ({ title, areCounted, patients: 0 }))
  const stepsOnValues = indices(steps.length).filter((step) => lacksValue[step])
  let indexedOnFirstVisit = 0
  let furthest = 0

  function admit(start: Start, { time, status }: FollowUp): void {
    const { record, candidate, member } = start
    if (member?.time !== time || member.status !== status) {
      const row = { record, indexDay: candidate!.indexDay, time, status }
      start.member = everyIndex ? { ...row, person: record.id } : row
    }
    members.push(start.member!)
    // A study of every index day makes no claim about onset.
    if (!everyIndex && Array.isArray(rules.index)) indexedOnFirstVisit += isOnFirstVisit(candidate!)
  }

  function lose({ record }: Start, { passed, alsoFails }: Verdict): void {
    losses[passed].example ??= record.id
    if (alsoFails !== undefined) losses[passed].also[alsoFails] = true
    else if (passed > 1) losses[passed].alone++
  }

  function count(start: Start): void {
    if (start.place === 0) {
      furthest = 0
      for (let set = 0; set < denials.length; set++)
        if (deniableSets[set].isDeniedIn(start.record)) denials[set].patients++
    }
    const verdict = judge(start)
    const { passed, followUp } = verdict
    for (; furthest < passed; furthest++) attrition[furthest].patients++
    for (let step = 1; step < (everyIndex ? passed : 0); step++) {
      attrition[step].rows!++
      attrition[step].weight! += weightOfOneIn(start.among)
    }
    for (const step of stepsOnValues)
      if (step <= passed && lacksValue[step]!(start.candidate!)) losses[step].lacking = (losses[step].lacking ?? 0) + 1
    if (followUp) admit(start, followUp)
    else lose(start, verdict)
  }

  // As a function of its own, the work for one row is compiled once, and not again at each edit.
  for (const start of starts) count(start)
  const days = tallyDays(members)
  const total = (ending: 'outcomes' | 'deaths' | 'censored'): number => sum(days.map((day) => day[ending]))
  const counts = {
    attrition,
    ...(everyIndex ? { rows: 0, ...countOf(members) } : { patients: members.length, outcomes: total('outcomes') }),
    deaths: total('deaths'),
    censored: total('censored'),
    personDays: sum(days.map(({ time, outcomes, deaths, censored }) => time * (outcomes + deaths + censored))),
  }
  return { members, days, counts, unmatchedPatterns, doubts, losses, denials, indexedOnFirstVisit }
}

export function emptyCohortAdvice({ counts, unmatchedPatterns }: Cohort): string {
  const { step, label } = counts.attrition.find(({ patients }) => patients === 0)!
  const remedy = step === 'index' ? 'Check the index and the end of observation' : 'Loosen that rule or an earlier one'
  const unmatched =
    unmatchedPatterns.length > 0 ? ` No code in the extract matches ${unmatchedPatterns.join(', ')}.` : ''
  const unfollowed = step === 'timeAtRisk' ? ` ${advice('withoutFollowUp')}.` : ''
  return `The cohort is empty: nobody is left at the step "${label}".${unmatched} ${remedy}.${unfollowed}`
}
