// The biases that no later plot reveals: rules that an extract cannot honour, and cohorts that deserve a second look.
import { advice } from '../../base/advice.ts'
import { sum } from '../../base/arrays.ts'
import { dayFromIso } from '../../base/days.ts'
import { extractFacts } from '../../record/extract-facts.ts'
import type { ExtractSummary } from '../../record/extract.ts'
import { importAgainAdvice } from '../../record/reading-rules.ts'
import type { CohortRules, StudyProblem } from '../../study/study.ts'
import { type OutcomeEvent, countsDeath } from '../../study/cohort.ts'
import { type Warning, countedWarning, plainWarning } from '../../base/warning.ts'
import { counted, grouped, percent } from '../../base/words.ts'
import type { PatientRecord } from '../../record/record.ts'
import { mergedStays } from '../../record/stays.ts'
import { sizeInWords } from '../../survival/counted.ts'
import { type Cohort, emptyCohortAdvice } from '../cohort.ts'
import { DEATH_RECORD_DAYS } from '../ends.ts'
import { registryProblems, registryWarnings } from './registry-guards.ts'

/** An export may end with this many days in which nothing happened. */
const QUIET_DAYS = 31

/** For death as the outcome, where deaths are known only to the month or the year. */
const SHORTEST_HORIZONS = { month: 180, year: 1825 }

/** As a share of all deaths. */
const TOLERATED_UNDATED = 0.1

/** Whether a record shows that its source marks such things at all. */
export const MARKS = {
  principalOnly({ events }: PatientRecord): boolean {
    for (let event = 0; event < events.length; event++) if (events.isPrincipal(event)) return true
    return false
  },
  unplannedOnly({ visits }: PatientRecord): boolean {
    for (let visit = 0; visit < visits.length; visit++)
      if (visits.kind(visit) === 'inpatient' && visits.isPlanned(visit) !== undefined) return true
    return false
  },
}
export type Mark = keyof typeof MARKS

const UNMARKED: Record<Mark, string> = {
  principalOnly: 'cannot be used: this extract marks no diagnosis as the principal one. Switch it off',
  unplannedOnly: 'cannot be used: this extract does not say which admissions were planned. Switch it off',
}

/** Some registries have one status for "relapse or death", and so no deaths of their own. */
const mayHoldDeaths = ({ outcome }: CohortRules, { deathsCaptured, undatedDeaths }: ExtractSummary): boolean =>
  outcome === 'recorded' && deathsCaptured === 'none' && !undatedDeaths

function deathProblems(rules: CohortRules, extract: ExtractSummary): StudyProblem[] {
  const { deathsCaptured, deathPrecision, deaths, undatedDeaths = 0 } = extract
  const problems: StudyProblem[] = []
  const isAlone = rules.outcome === 'death'
  const refuse = (reason: string): number =>
    problems.push(
      isAlone
        ? { path: 'cohort.outcome', message: `cannot be death: ${reason}` }
        : { path: 'cohort.orDeath', message: `cannot be used: ${reason}` },
    )
  const { inpatientOnly, unplannedOnly } = rules.indexEvent ?? {}
  const startsAtDischarge =
    rules.index === 'discharge' || inpatientOnly || unplannedOnly || extract.inpatientVisits === extract.visits
  const remedy = isAlone ? 'Choose another outcome, or an extract' : 'Switch it off, or choose an extract'
  if (startsAtDischarge && deathsCaptured !== 'anywhere') {
    const recorded = deathsCaptured === 'none' ? 'no deaths' : 'only deaths in hospital'
    refuse(
      `this extract records ${recorded}, so mortality after discharge would read far too low. ${remedy} that is linked to death records`,
    )
  } else if (!isAlone && deathsCaptured === 'none') {
    refuse(`this extract records no deaths, so none would be counted. ${remedy} that is linked to death records`)
  } else if (undatedDeaths > TOLERATED_UNDATED * (deaths + undatedDeaths)) {
    refuse(
      `over a tenth of this extract's deaths have no date, so mortality would read too low. Add the dates and import it again, or ${isAlone ? 'choose another outcome' : 'switch it off'}`,
    )
  }
  if (deathPrecision !== 'day' && rules.horizonDays < SHORTEST_HORIZONS[deathPrecision]) {
    const message = `is too short for death as ${isAlone ? '' : 'part of '}the outcome: this extract's deaths are known only to the ${deathPrecision}. Choose ${SHORTEST_HORIZONS[deathPrecision]} days or more, or an extract with deaths to the day`
    problems.push({ path: 'cohort.horizonDays', message })
  }
  return problems
}

/** Each message continues its path, as those of the study's own check do. */
export function ruleProblems(
  rules: CohortRules,
  extract: ExtractSummary,
  hasMark: (mark: Mark) => boolean,
): StudyProblem[] {
  const problems = registryProblems(rules, extract)
  if (extract.datesShifted && rules.period?.some(Boolean)) {
    const message =
      "cannot be used: this extract's dates are shifted for each patient, so a calendar period would pick patients at random. Remove it"
    problems.push({ path: 'cohort.period', message })
  }
  if (countsDeath(rules) && !mayHoldDeaths(rules, extract)) problems.push(...deathProblems(rules, extract))
  const phenotypes: [string, OutcomeEvent | undefined][] = [
    ['indexEvent', rules.indexEvent],
    ['outcomeEvent', rules.outcomeEvent],
    ...rules.criteria.flatMap((criterion, place): [string, OutcomeEvent][] =>
      'codes' in criterion ? [[`criteria[${place}]`, criterion]] : [],
    ),
  ]
  for (const [path, phenotype] of phenotypes) {
    for (const mark of Object.keys(MARKS) as Mark[])
      if (phenotype?.[mark] && !(mark === 'unplannedOnly' && phenotype.planned) && !hasMark(mark))
        problems.push({
          path: `cohort.${path}.${mark}`,
          message:
            UNMARKED[mark] +
            (mark === 'unplannedOnly' && path === 'outcomeEvent' ? ', or name the codes of planned stays' : ''),
        })
    for (const key of ['inpatientOnly', 'planned'] as const)
      if (phenotype?.[key] && extract.inpatientVisits === 0)
        problems.push({
          path: `cohort.${path}.${key}`,
          message: 'cannot be used: this extract has no inpatient visits. Switch it off',
        })
  }
  return problems
}

/** A sentence, where observation is to end long after the extract does. */
export function overrunIn(
  end: CohortRules['observationEnd'],
  { dates, datesShifted }: ExtractSummary,
): string | undefined {
  if (!end || end === 'recorded' || !('date' in end) || !dates || datesShifted) return undefined
  if (dayFromIso(end.date) <= dayFromIso(dates.last) + QUIET_DAYS) return undefined
  return `Observation is set to end on ${end.date}, but nothing is recorded after ${dates.last}.`
}

function observationWarnings({ observationEnd, horizonDays }: CohortRules, extract: ExtractSummary): string[] {
  if (extract.observationEnd === 'yearAfterLastDischarge' && horizonDays > DEATH_RECORD_DAYS) {
    if (!observationEnd)
      return [
        "Deaths are recorded only for a year after a patient's last discharge, so beyond a year the risk of death reads too low. The outcome's risk is not affected.",
      ]
    if (observationEnd === 'recorded')
      return [
        'Patients who never came back leave after a year, while those who did are followed on. That overstates risk beyond a year.',
      ]
  }
  if (!observationEnd || observationEnd === 'recorded')
    return extract.observationEnd === 'lastVisit' ? [`Observation: ${extractFacts(extract).observation.text}`] : []
  if ('daysAfterLastEvent' in observationEnd) {
    const early = 'Follow-up ends soon after each last event. That drops healthy patients early, and overstates risk.'
    const late =
      ' For patients seen shortly before the export, it also counts days that the export does not cover as free of outcomes, which understates risk.'
    return [observationEnd.daysAfterLastEvent > QUIET_DAYS ? early + late : early]
  }
  if (extract.datesShifted)
    return ["This extract's dates are shifted for each patient, so a calendar end of observation has no meaning."]
  const overrun = overrunIn(observationEnd, extract)
  return overrun
    ? [
        `${overrun} The time between counts as free of outcomes, which understates risk. Choose the last day that the export covers.`,
      ]
    : []
}

function memberWarnings(
  { members, days, indexedOnFirstVisit }: Cohort,
  { horizonDays, priorObservationDays }: CohortRules,
): Warning[] {
  const ofMost = (patients: number, wording: (share: string) => string): Warning[] =>
    patients > members.length / 2 ? [countedWarning(wording, percent(patients / members.length), 'over half')] : []
  const unknownOnset = ofMost(
    indexedOnFirstVisit,
    (share) =>
      `For ${share} of the cohort the index code is there at the very first visit, so onset is unknown: ` +
      `these may be long-standing cases, not new ones. Ask for ${priorObservationDays > 0 ? 'an earlier code of any kind' : 'some time observed beforehand'}, or describe the cohort as prevalent.`,
  )
  if (days.at(-1)!.time < horizonDays) {
    const text = 'Nobody is followed as far as the horizon, so the end of each curve is a guess. Shorten the horizon.'
    return [...unknownOnset, plainWarning(text)]
  }
  const leavingEarly = ofMost(
    sum(days.filter(({ time }) => time < horizonDays).map(({ censored }) => censored)),
    (share) =>
      `Most follow-up is shorter than the horizon: ${share} of the cohort leave observation before it, so risk there rests on the others. A shorter horizon is safer.`,
  )
  return [...unknownOnset, ...leavingEarly]
}

/** A code that is given again before the patient goes home, as after a transfer, is hardly a recurrence. */
function sameStayWarnings({ members }: Cohort, { index, outcome, outcomeEvent }: CohortRules): Warning[] {
  if (!outcomeEvent?.recurrent || !Array.isArray(index) || !Array.isArray(outcome)) return []
  const early = members.filter(
    ({ record, indexDay, time, status }) =>
      status === 1 && mergedStays(record.visits).some(({ start, end }) => start <= indexDay && indexDay + time <= end),
  )
  const wording = (outcomes: string): string =>
    `The cohort has ${outcomes} in the very stay that holds the index day, which may be the same illness coded again. ` +
    'To count only what happens after the patient goes home, start from discharge, and ask for the index codes on that day.'
  return early.length > 0 ? [countedWarning(wording, counted(early.length, 'outcome'), 'some outcomes')] : []
}

function valueWarnings({ counts, losses, denials }: Cohort, { criteria }: CohortRules): Warning[] {
  const first = counts.attrition.findIndex(({ step }) => step === 'criterion')
  const lacking = criteria.flatMap((criterion, place) => {
    const patients = losses[first + place].lacking
    if ('codes' in criterion || !patients) return []
    const fate =
      criterion.missing === 'keep' ? 'They are kept, so the cohort holds' : 'They are left out, and with them'
    const wording = (amount: string): string =>
      `${counts.attrition[first + place].label}: there is no value for ${amount} who got as far as this rule. ${fate} some who may ${criterion.missing === 'keep' ? 'not ' : ''}meet it.`
    const reached = sizeInWords(counts.attrition[first + place - 1])
    return [countedWarning(wording, `${grouped(patients)} of the ${reached}`, 'some of the patients')]
  })
  const denied = denials
    .filter(({ patients }) => patients > 0)
    .map(({ title, areCounted, patients }) => {
      const fate = areCounted
        ? `count as having the code, ${advice('anyValueAsked')}`
        : `do not count as having the code. To count them, ${advice('anyValue')}`
      const wording = (amount: string): string =>
        `${title}: these codes have the value 0 or "no" in ${amount} of the extract. Such events ${fate}.`
      return countedWarning(wording, counted(patients, 'patient'), 'some patients')
    })
  return [...denied, ...lacking]
}

function readingWarnings(extract: ExtractSummary): Warning[] {
  const importAgain = importAgainAdvice(extract)
  if (importAgain) return [plainWarning(importAgain)]
  if (!extract.oldDiagnoses) return []
  const wording = (diagnoses: string): string =>
    `A diagnosis counts from the stay that recorded it, even where its own date is much earlier, so a long-standing condition may look new. This extract has ${diagnoses} of that kind.`
  return [countedWarning(wording, counted(extract.oldDiagnoses, 'diagnosis', 'diagnoses'), 'some diagnoses')]
}

export function cohortWarnings(cohort: Cohort, rules: CohortRules, extract: ExtractSummary): Warning[] {
  const texts = cohort.unmatchedPatterns.map((pattern) => `The pattern ${pattern} matches no code in this extract.`)
  texts.push(...cohort.doubts)
  if (extract.inpatientVisits === 0 && (rules.index === 'discharge' || rules.outcome === 'admission')) {
    texts.push('This extract has no inpatient visits, so it shows no discharge and no admission.')
  }
  if (rules.orDeath && mayHoldDeaths(rules, extract)) {
    texts.push(
      'Death is part of the outcome, but no status of this registry means death. That is right only if its recorded outcome already includes deaths.',
    )
  }
  const { deaths } = extractFacts(extract)
  if (deaths.doubtful) texts.push(`Deaths: ${deaths.text}`)
  texts.push(...observationWarnings(rules, extract), ...registryWarnings(rules, extract))
  const warnings = [...texts.map(plainWarning), ...readingWarnings(extract), ...valueWarnings(cohort, rules)]
  if (cohort.members.length > 0)
    return [...warnings, ...sameStayWarnings(cohort, rules), ...memberWarnings(cohort, rules)]
  return [...warnings, plainWarning(emptyCohortAdvice({ ...cohort, unmatchedPatterns: [] }))]
}
