// Takes one patient through a cohort's rules, in the order of docs/studies.md.
import { type Day, dayFromIso } from '../../shared/days.ts'
import { Refusal } from '../../shared/errors.ts'
import type { CohortRules } from '../../shared/study.ts'
import type { SetEntry } from '../../shared/study/code-set.ts'
import type { Phenotype } from '../../shared/study/cohort.ts'
import { type CodeEntry, type PatientRecord, activeSpan } from '../record.ts'
import type { FollowUp } from '../survival/follow-up.ts'
import { resolvePatterns } from './code-sets.ts'
import { type Candidate, DISCHARGED_ALIVE, type Step, type Test } from './eligibility.ts'
import { criterionTest, followUpTests, personTests } from './eligibility.ts'
import { type Finder, NEVER, codeFinder, confirmed, deathFinder, stayFinder } from './occurrences.ts'

/**
 * `passed` counts the steps that the patient got through. Only members have a follow-up.
 * `failsOnce` marks someone whom one rule alone keeps out.
 */
export type Verdict = { passed: number; indexDay?: Day; followUp?: FollowUp; failsOnce?: boolean }

export type CompiledRules = {
  steps: Step[]
  unmatchedPatterns: string[]
  /** Sentences about code sets that may not mean what their author thinks. */
  doubts: string[]
  assess: (record: PatientRecord) => Verdict
  /** The parts of `assess`, for saying why. `findIndex` asks for no second code. */
  findIndex: Finder
  candidateOn: (record: PatientRecord, indexDay: Day) => Candidate | undefined
  tests: Test[]
}

const UNKNOWN_END =
  'The extract does not say when observation ends for every patient in this cohort, so follow-up is undefined. ' +
  'Choose an end of observation ("cohort --ends" compares them): in a study file, set cohort.observationEnd to {"date": "YYYY-MM-DD"} (the last day ' +
  'that the export covers) or {"daysAfterLastEvent": N}.'

function endChooser(choice: CohortRules['observationEnd']): (record: PatientRecord) => Day | undefined {
  if (!choice) return () => undefined
  if ('daysAfterLastEvent' in choice) return (record) => activeSpan(record)![1] + choice.daysAfterLastEvent
  const day = dayFromIso(choice.date)
  return () => day
}

/** In the period that holds the index day. A chosen end replaces the last period's, and closes no gap before it. */
function observedOn(record: PatientRecord, indexDay: Day, chosen?: Day): Candidate | undefined {
  const { observation } = record
  let place = observation.length - 1
  while (place >= 0 && (observation[place].start ?? NEVER) > indexDay) place--
  if (place < 0) return undefined
  const period = observation[place]
  const isLast = place === observation.length - 1
  const end = chosen === undefined ? period.end : isLast ? chosen : Math.min(chosen, period.end ?? NEVER)
  if (end === null) throw new Refusal(UNKNOWN_END)
  return indexDay <= end ? { record, indexDay, start: period.start!, end } : undefined
}

function followUpOf({ record, indexDay, end }: Candidate, outcomeDay: Day, horizonDays: number): FollowUp {
  const last = Math.min(outcomeDay, record.death ?? NEVER, end, indexDay + horizonDays)
  return { time: last - indexDay, status: last === outcomeDay ? 1 : last === record.death ? 2 : 0 }
}

/** `tests.length` if all pass. Asked for every patient at every edit, so it makes no closure. */
function firstFailed(tests: Test[], candidate: Candidate, from: number): number {
  let at = from
  while (at < tests.length && tests[at].passes(candidate)) at++
  return at
}

export function compileRules(rules: CohortRules, codes: CodeEntry[]): CompiledRules {
  const { index, indexEvent, outcome, outcomeEvent } = rules
  const [unmatched, doubts] = [new Set<string>(), [] as string[]]
  function finderOf(title: string, what: SetEntry[] | 'discharge' | 'admission' | 'death', how?: Phenotype): Finder {
    if (what === 'death') return deathFinder
    if (!Array.isArray(what)) return stayFinder(what === 'discharge' ? 'end' : 'start', how)
    const set = resolvePatterns(what, codes)
    for (const pattern of set.unmatched) unmatched.add(pattern)
    doubts.push(...set.doubts.map((doubt) => `${title}: ${doubt}`))
    return codeFinder(set.has, how)
  }

  const [findIndex, findOutcome] = [finderOf('Index', index, indexEvent), finderOf('Outcome', outcome, outcomeEvent)]
  const [indexDayOf, outcomeDayOf] = [confirmed(findIndex, indexEvent), confirmed(findOutcome, outcomeEvent)]
  const tests = [
    ...(index === 'discharge' ? [DISCHARGED_ALIVE] : []),
    ...personTests(rules),
    ...rules.criteria.map((criterion, place) => {
      const label = criterion.name || `Criterion ${place + 1}`
      return criterionTest(criterion, label, finderOf(label, criterion.codes, criterion))
    }),
    ...followUpTests(rules, findOutcome),
  ]
  const indexLabel =
    index === 'discharge'
      ? `First ${indexEvent?.unplannedOnly ? "unplanned stay's " : ''}discharge`
      : indexEvent?.secondAfterDays
        ? 'Second index code'
        : 'Index code'
  const opening: Step[] = [
    { step: 'all', label: 'Everyone in the extract' },
    { step: 'index', label: `${indexLabel} during observation` },
  ]
  const chosenEnd = endChooser(rules.observationEnd)
  const candidateOn: CompiledRules['candidateOn'] = (record, day) => observedOn(record, day, chosenEnd(record))

  function assess(record: PatientRecord): Verdict {
    const indexDay = indexDayOf(record, -Infinity)
    if (indexDay === NEVER) return { passed: 1 }
    const candidate = candidateOn(record, indexDay)
    if (!candidate) return { passed: 1, indexDay }
    const failed = firstFailed(tests, candidate, 0)
    if (failed < tests.length) {
      const failsOnce = firstFailed(tests, candidate, failed + 1) === tests.length
      return { passed: opening.length + failed, indexDay, failsOnce }
    }
    const followUp = followUpOf(candidate, outcomeDayOf(record, indexDay + 1), rules.horizonDays)
    return { passed: opening.length + tests.length, indexDay, followUp }
  }

  const steps = [...opening, ...tests.map(({ step, label }) => ({ step, label }))]
  return { steps, unmatchedPatterns: [...unmatched], doubts, assess, findIndex, candidateOn, tests }
}
