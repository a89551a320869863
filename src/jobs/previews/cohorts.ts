// Answers about a study's cohort.
import { advice } from '../../domain/base/advice.ts'
import type { Cell } from '../../domain/base/csv.ts'
import { isoDate } from '../../domain/base/days.ts'
import { Refusal } from '../../domain/base/errors.ts'
import { textsOf } from '../../domain/base/warning.ts'
import { counted } from '../../domain/base/words.ts'
import type { Cohort } from '../../domain/cohort/cohort.ts'
import { type BaselineTable, baselineTable } from '../../domain/cohort/describe/baseline-table.ts'
import { cohortCurves } from '../../domain/cohort/describe/curves.ts'
import { describeDesign } from '../../domain/cohort/describe/design.ts'
import { type Distribution, distributionOf, eligibleSamples } from '../../domain/cohort/describe/distribution.ts'
import { endComparisons, endProblems } from '../../domain/cohort/describe/end-choices.ts'
import { type Explanation, explainPatient } from '../../domain/cohort/describe/explain.ts'
import { MARKS, type Mark, cohortWarnings, ruleProblems } from '../../domain/cohort/describe/guards.ts'
import { valueProblems } from '../../domain/cohort/describe/value-problems.ts'
import { Findings } from '../../domain/cohort/findings.ts'
import { covariateOf } from '../../domain/cohort/value-criteria.ts'
import type { PatientRecord } from '../../domain/record/record.ts'
import type { CohortPreview, EndComparison } from '../../domain/results/previews.ts'
import type { Probe } from '../../domain/study/criteria.ts'
import type { CohortRules, StudyProblem } from '../../domain/study/study.ts'
import { cohortFor, cohortUnder } from '../extract/cohort-of.ts'
import { conventionsOf } from '../extract/conventions.ts'
import { openExtract } from '../extract/open-extract.ts'
import type { ExtractSource, StudyOnExtract } from '../extract/sources.ts'

export { cohortWarnings } from '../../domain/cohort/describe/guards.ts'

/** Leaves about 100 to train on, and 30 to test on. */
const FEW_OUTCOMES = 150

export function markFinder(extract: ExtractSource): (mark: Mark) => boolean {
  const { records, remembered } = openExtract(extract)
  return (mark) => remembered(mark, null, () => Iterator.from(records()).some(MARKS[mark]))
}

/** Rules that leave it unclear who is in the cohort, or what their outcome is. */
function unfitRules({ study: { cohort }, extract }: StudyOnExtract): StudyProblem[] {
  if (!cohort) return []
  const { codes, records } = openExtract(extract)
  const hasNumber = (covariate: string, value: number): boolean =>
    Iterator.from(records()).some((record) => covariateOf({ record }, covariate) === value)
  return [
    ...ruleProblems(cohort, extract.summary, markFinder(extract)),
    ...valueProblems(cohort, { codes, covariates: extract.summary.covariates, hasNumber }),
  ]
}

export function cohortProblems(request: StudyOnExtract): StudyProblem[] {
  const { study, extract } = request
  const unfit = unfitRules(request)
  if (!study.cohort || unfit.length > 0) return unfit
  return openExtract(extract).remembered('end problems', study.cohort, () =>
    endProblems(study.cohort!, extract.summary, (end) => cohortUnder(request, end)),
  )
}

function refuse(problems: StudyProblem[], { extract }: StudyOnExtract): void {
  if (problems.length === 0) return
  const lines = problems.map(({ path, message }) => `  ${path} ${message}.`)
  const remedy = problems.some(({ path }) => path === 'cohort.observationEnd') ? [`${advice('compareEnds')}.`] : []
  throw new Refusal([`The study does not suit the extract "${extract.name}":`, ...lines, ...remedy].join('\n'))
}

/** Refuses rules that this extract would answer wrongly, without anything looking wrong. */
export function refuseUnfitRules(request: StudyOnExtract, { needsFollowUp = true } = {}): void {
  const problems = needsFollowUp
    ? cohortProblems(request)
    : unfitRules(request).filter(({ path }) => path !== 'cohort.horizonDays')
  refuse(problems, request)
}

function givenRules({ study }: StudyOnExtract): CohortRules {
  if (!study.cohort) throw new Refusal(`The study has no cohort. ${advice('addCohort')}.`)
  return study.cohort
}

function rulesOf(request: StudyOnExtract): CohortRules {
  refuseUnfitRules(request)
  return givenRules(request)
}

function cohortOf(request: StudyOnExtract): { cohort: Cohort; rules: CohortRules; warnings: string[] } {
  const rules = rulesOf(request)
  const cohort = cohortFor(request)
  return { cohort, rules, warnings: textsOf(cohortWarnings(cohort, rules, request.extract.summary)) }
}

export function previewCohort(request: StudyOnExtract): CohortPreview {
  const { cohort, rules, warnings } = cohortOf(request)
  const { members, days, counts, losses } = cohort
  if (members.length > 0 && counts.outcomes < FEW_OUTCOMES) {
    warnings.push(
      `The cohort has only ${counted(counts.outcomes, 'outcome')}. Under about ${FEW_OUTCOMES}, a model fits mostly chance and cannot be tested well. ` +
        'Lengthen the horizon, or broaden the outcome or the cohort.',
    )
  }
  return {
    ...counts,
    losses,
    example: members[0]?.record.id,
    curves: members.length > 0 ? cohortCurves(members, rules.horizonDays, days) : undefined,
    design: describeDesign(rules, request.extract.summary, conventionsOf(request)),
    warnings,
  }
}

export function listMembers(request: StudyOnExtract): { rows: Cell[][]; warnings: string[] } {
  const { cohort, warnings } = cohortOf(request)
  const rows = cohort.members.map(({ record, indexDay, time, status }) => [record.id, isoDate(indexDay), time, status])
  return { rows: [['patient_id', 'index_date', 'time', 'status'], ...rows], warnings }
}

export const describeMembers = (request: StudyOnExtract): BaselineTable =>
  baselineTable(
    cohortOf(request).cohort.members,
    openExtract(request.extract).codes,
    request.extract.summary.groups,
    request.study,
  )

/** The values that a further criterion would meet, after those that the study has. */
export function previewValues({ probe, ...request }: StudyOnExtract & { probe: Probe }): Distribution {
  const rules = givenRules(request)
  refuse(unfitRules(request), request)
  const { codes, records, remembered } = openExtract(request.extract)
  const { samples, findings } = remembered('eligible', rules, () => ({
    samples: eligibleSamples(records(), codes, rules, conventionsOf(request)),
    findings: new Findings(),
  }))
  return { ...distributionOf(samples, codes, probe, findings.remember), ...(rules.everyIndex && { unit: 'index day' }) }
}

export function recordWithId(extract: ExtractSource, patient: string): PatientRecord {
  const record = openExtract(extract).record(patient)
  if (record) return record
  throw new Refusal(`The extract "${extract.name}" has no patient with that id. Check it: ids are matched exactly.`)
}

export const explainMembership = ({ patient, ...request }: StudyOnExtract & { patient: string }): Explanation =>
  explainPatient(
    recordWithId(request.extract, patient),
    openExtract(request.extract).codes,
    rulesOf(request),
    conventionsOf(request),
  )

export function compareEnds(request: StudyOnExtract): EndComparison[] {
  const rules = givenRules(request)
  refuse(unfitRules(request), request)
  return endComparisons(rules, request.extract.summary, (end) => cohortUnder(request, end))
}
