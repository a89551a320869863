// Takes one patient through a cohort's rules, in the order of docs/studies.md.
import type { Day } from '../base/days.ts'
import type { CodeEntry, PatientRecord } from '../record/record.ts'
import { ENTRY_CODE, OUTCOME_CODE } from '../record/registry.ts'
import type { SetEntry } from '../study/code-set.ts'
import { type Phenotype, outcomePhenotype } from '../study/cohort.ts'
import type { Criterion } from '../study/criteria.ts'
import type { CohortRules } from '../study/study.ts'
import type { FollowUp } from '../survival/follow-up.ts'
import { resolvePatterns } from './codes/code-sets.ts'
import { type Conventions, withPossibleDeath } from './conventions.ts'
import { DISCHARGED_ALIVE, type Step, type Test, criterionTest, personTests } from './eligibility.ts'
import { denialIn, hasDenial } from './denials.ts'
import { criterionLabel } from './describe/criterion-words.ts'
import type { Start } from './findings.ts'
import { observer } from './ends.ts'
import { type Followed, followUpOf, followUpTests } from './labels.ts'
import { type Finder, NEVER, codeFinder, confirmed, deathFinder, stayFinder } from './occurrences.ts'
import { seeingPlans } from './planned-stays.ts'
import { type Remember, forgetful } from './remember.ts'
import type { Sample } from './sample.ts'
import { covariateTest, measurementTest } from './value-criteria.ts'

/**
 * On one index day. `passed` counts the steps that the patient got through. Only members have a follow-up.
 * `alsoFails` is the next step that would keep the patient out too.
 */
export type Verdict = { passed: number; indexDay?: Day; followUp?: FollowUp; alsoFails?: number }

/** A set with a code that can have the value 0 or "no". `areCounted` where such events count all the same. */
export type DeniableSet = { title: string; areCounted: boolean; isDeniedIn: (record: PatientRecord) => boolean }

export type CompiledRules = {
  steps: Step[]
  unmatchedPatterns: string[]
  /** Sentences about code sets that may not mean what their author thinks. */
  doubts: string[]
  deniableSets: DeniableSet[]
  /** By step. Only a criterion on a value has one. */
  lacksValue: (((sample: Sample) => boolean) | undefined)[]
  /** On the day given, or else on the patient's first index day. */
  assess: (record: PatientRecord, indexDay?: Day) => Verdict
  /** One for each index day that the study asks about, in order. A patient without any has one too. */
  assessAll: (record: PatientRecord) => Verdict[]
  /** The two halves of `assessAll`. */
  startsOf: (record: PatientRecord) => Start[]
  judge: (start: Start) => Verdict
  /** The parts of `assess`, for saying why. `findIndex` asks for no second code. */
  findIndex: Finder
  candidateOn: (record: PatientRecord, indexDay: Day) => Followed | undefined
  tests: Test<Followed>[]
  /** For one who passes them. */
  follow: (candidate: Followed) => FollowUp
}

/** `tests.length` if all pass. Asked for every patient at every edit, so it makes no closure. */
function firstFailed(tests: Test<Followed>[], candidate: Followed, from: number): number {
  let at = from
  while (at < tests.length && tests[at].passes(candidate)) at++
  return at
}

function remembering<Of extends Sample>(test: Test<Of>, about: unknown, remember: Remember): Test<Of> {
  const passes = remember(about, (candidate: Of) => Number(test.passes(candidate)))
  return { ...test, passes: (candidate) => passes(candidate) > 0 }
}

export function compileRules(
  rules: CohortRules,
  codes: CodeEntry[],
  conventions: Conventions,
  remember = forgetful,
): CompiledRules {
  const { index, indexEvent, everyIndex, outcome } = rules
  const outcomeEvent = outcomePhenotype(rules.outcomeEvent)
  const unmatched = new Set<string>()
  const doubts: string[] = []
  const deniableSets: DeniableSet[] = []
  function codesOf(title: string, entries: SetEntry[]): Uint8Array {
    const set = resolvePatterns(entries, codes, conventions.anySpelling ?? false)
    for (const pattern of set.unmatched) unmatched.add(pattern)
    doubts.push(...set.doubts.map((doubt) => `${title}: ${doubt}`))
    return set.has
  }
  function finderOf(title: string, what: CohortRules['index' | 'outcome'], how?: Phenotype): Finder {
    if (what === 'death') return deathFinder
    if (what === 'entry' || what === 'recorded') {
      const wanted = what === 'entry' ? ENTRY_CODE : OUTCOME_CODE
      return codeFinder(Uint8Array.from(codes, ({ code }) => Number(code === wanted)))
    }
    if (!Array.isArray(what)) return stayFinder(what === 'discharge' ? 'end' : 'start', how)
    const has = codesOf(title, what)
    const denies = conventions.withoutDenials ? denialIn(what, has, codes) : undefined
    const areCounted = Boolean(how?.anyValue)
    if (denies) deniableSets.push({ title, areCounted, isDeniedIn: (record) => hasDenial(record, has, denies) })
    return codeFinder(has, how, areCounted ? undefined : denies)
  }
  function testOf(criterion: Criterion, place: number): Test {
    const label = criterionLabel(criterion, place)
    if ('codes' in criterion)
      return remembering(
        criterionTest(criterion, label, finderOf(label, criterion.codes, criterion)),
        criterion,
        remember,
      )
    if ('covariate' in criterion) return covariateTest(criterion, label)
    return measurementTest(criterion, label, codesOf(label, criterion.measurement), codes, remember)
  }

  const findIndex = finderOf('Index', index, indexEvent)
  const findMarked = finderOf('Outcome', outcome, outcomeEvent)
  const findOnset = outcomeEvent.planned
    ? seeingPlans(findMarked, codesOf('Planned stays', outcomeEvent.planned))
    : findMarked
  const findOutcome: Finder =
    conventions.outcomesAt === 'admission' ? findOnset : (record, from) => findOnset(record, from)
  const indexDayOf = confirmed(findIndex, indexEvent)
  const outcomeDayOf = confirmed(findOutcome, outcomeEvent)
  const tests = [
    ...(index === 'discharge' ? [remembering(DISCHARGED_ALIVE, DISCHARGED_ALIVE.step, remember)] : []),
    ...personTests(rules, remember),
    ...rules.criteria.map(testOf),
    ...followUpTests(rules, findOutcome).map((test) => remembering(test, test.step, remember)),
  ]
  const indexLabel =
    index === 'discharge'
      ? `${everyIndex ? 'Every' : 'First'} ${indexEvent?.unplannedOnly ? "unplanned stay's " : ''}discharge`
      : everyIndex
        ? `Every day with ${indexEvent?.secondAfterDays ? 'a repeated' : 'an'} index code`
        : indexEvent?.secondAfterDays
          ? 'Second index code'
          : 'Index code'
  const opening: Step[] = [
    { step: 'all', label: 'Everyone in the extract' },
    { step: 'index', label: index === 'entry' ? 'Entered the registry' : `${indexLabel} during observation` },
  ]
  const observedOn = observer(rules, conventions)
  const candidateOn: CompiledRules['candidateOn'] = (record, day) =>
    observedOn(withPossibleDeath(record, conventions), day)

  /** That the dead have no follow-up is no second reason to leave them out. */
  function nextFailed(candidate: Followed, failed: number): number | undefined {
    const next = firstFailed(tests, candidate, failed + 1)
    if (next === tests.length) return undefined
    const { step } = tests[failed]
    const isDead = step === 'dischargedAlive' || (step === 'priorOutcome' && outcome === 'death')
    const isAboutLife =
      tests[next].step === 'timeAtRisk' || (tests[next].step === 'priorOutcome' && outcome === 'death')
    return isDead && isAboutLife ? undefined : opening.length + next
  }

  const outcomeDayAfter = remember('outcome', ({ record, indexDay }: Followed) =>
    Math.min(outcomeDayOf(record, indexDay + 1, indexDay), rules.orDeath ? deathFinder(record, indexDay + 1) : NEVER),
  )

  const deathDay = remember('death', ({ record }) => record.death ?? NEVER)
  const follow = (candidate: Followed): FollowUp =>
    followUpOf(candidate, outcomeDayAfter(candidate), deathDay(candidate), rules.horizonDays)

  const startOn = (record: PatientRecord, day: Day, place = 0, among = 1): Start => ({
    record,
    place,
    among,
    indexDay: day === NEVER ? undefined : day,
    candidate: day === NEVER ? undefined : candidateOn(record, day),
    member: undefined,
  })

  function startsOf(record: PatientRecord): Start[] {
    const days = [indexDayOf(record, -Infinity)]
    if (everyIndex && days[0] !== NEVER)
      for (let day = findIndex(record, days[0] + 1); day !== NEVER; day = findIndex(record, day + 1)) days.push(day)
    return days.map((day, place) => startOn(record, day, place, days.length))
  }

  function judge({ indexDay, candidate }: Start): Verdict {
    if (!candidate) return indexDay === undefined ? { passed: 1 } : { passed: 1, indexDay }
    const failed = firstFailed(tests, candidate, 0)
    if (failed < tests.length)
      return { passed: opening.length + failed, indexDay, alsoFails: nextFailed(candidate, failed) }
    return { passed: opening.length + tests.length, indexDay, followUp: follow(candidate) }
  }

  const steps = [
    ...opening,
    ...tests.map(({ step, label, isIdle }) => (isIdle ? { step, label, isIdle } : { step, label })),
  ]
  const lacksValue = [...opening.map(() => undefined), ...tests.map(({ lacks }) => lacks)]
  return {
    steps,
    unmatchedPatterns: [...unmatched],
    doubts,
    deniableSets,
    lacksValue,
    assess: (record, indexDay = indexDayOf(record, -Infinity)) => judge(startOn(record, indexDay)),
    assessAll: (record) => startsOf(record).map(judge),
    startsOf,
    judge,
    findIndex,
    candidateOn,
    tests,
    follow,
  }
}
