// Answers about a study's cohort.
import { type Cohort, buildCohort, emptyCohortAdvice } from '../../core/cohort/cohort.ts'
import type { Cell } from '../../core/csv.ts'
import { evenTimes, observedCurves } from '../../core/survival/incidence.ts'
import { dayFromIso, isoDate } from '../../shared/days.ts'
import { Refusal } from '../../shared/errors.ts'
import { extractFacts } from '../../shared/extract-facts.ts'
import type { ExtractSummary } from '../../shared/extract.ts'
import type { CohortPreview } from '../../shared/previews.ts'
import type { CohortRules } from '../../shared/study.ts'
import { openExtract } from './open-extract.ts'
import type { StudyOnExtract } from './population.ts'

export const CURVE_POINTS = 120
/** An export may end with this many days in which nothing happened. */
const QUIET_DAYS = 31

export function cohortWarnings(cohort: Cohort, rules: CohortRules, extract: ExtractSummary): string[] {
  const warnings = cohort.unmatchedPatterns.map((pattern) => `The pattern ${pattern} matches no code in this extract.`)
  if (extract.inpatientVisits === 0 && (rules.index === 'discharge' || rules.outcome === 'admission')) {
    warnings.push('This extract has no inpatient visits, so it shows no discharge and no admission.')
  }
  const { deaths, observation } = extractFacts(extract)
  if (deaths.doubtful) warnings.push(`Deaths: ${deaths.text}`)
  if (!rules.observationEnd && extract.observationEnd === 'lastVisit') warnings.push(`Observation: ${observation.text}`)
  if (rules.observationEnd && 'daysAfterLastEvent' in rules.observationEnd) {
    warnings.push('Follow-up ends soon after each last event. That drops healthy patients early, and overstates risk.')
  }
  const chosenEnd = rules.observationEnd && 'date' in rules.observationEnd ? rules.observationEnd.date : undefined
  if (chosenEnd && extract.datesShifted) {
    warnings.push("This extract's dates are shifted for each patient, so a calendar end of observation has no meaning.")
  } else if (chosenEnd && extract.dates && dayFromIso(chosenEnd) > dayFromIso(extract.dates.last) + QUIET_DAYS) {
    warnings.push(
      `Observation is set to end on ${chosenEnd}, but nothing is recorded after ${extract.dates.last}. ` +
        'The time between counts as free of outcomes, which understates risk. Choose the last day that the export covers.',
    )
  }
  if (cohort.members.length === 0) return [...warnings, emptyCohortAdvice({ ...cohort, unmatchedPatterns: [] })]
  if (!cohort.members.some(({ time }) => time === rules.horizonDays)) {
    warnings.push('Nobody is followed as far as the horizon, so the end of each curve is a guess. Shorten the horizon.')
  }
  return warnings
}

function cohortOf({ study, extract }: StudyOnExtract): { cohort: Cohort; rules: CohortRules; warnings: string[] } {
  if (!study.cohort) throw new Refusal('The study has no cohort. Add "cohort" with index, outcome and horizonDays.')
  const { codes, records } = openExtract(extract)
  const cohort = buildCohort(records(), codes, study.cohort)
  return { cohort, rules: study.cohort, warnings: cohortWarnings(cohort, study.cohort, extract.summary) }
}

export function previewCohort(request: StudyOnExtract): CohortPreview {
  const { cohort, rules, warnings } = cohortOf(request)
  return {
    ...cohort.counts,
    observed:
      cohort.members.length > 0
        ? observedCurves(cohort.members, evenTimes(rules.horizonDays, CURVE_POINTS))
        : undefined,
    warnings,
  }
}

export function listMembers(request: StudyOnExtract): { rows: Cell[][]; warnings: string[] } {
  const { cohort, warnings } = cohortOf(request)
  const rows = cohort.members.map(({ record, indexDay, time, status }) => [record.id, isoDate(indexDay), time, status])
  return { rows: [['patient_id', 'index_date', 'time', 'status'], ...rows], warnings }
}
