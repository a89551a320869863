// Answers from a finished run.
import { flatten } from '../../core/sequence/flatten.ts'
import { curveFromRates } from '../../core/survival/intervals.ts'
import type { PatientQuery } from '../../shared/calls.ts'
import { Refusal } from '../../shared/errors.ts'
import type { PatientView } from '../../shared/patient-view.ts'
import { PredictionFile } from '../../store/prediction-file.ts'
import { openExtract } from './open-extract.ts'
import type { StudyOnExtract } from './population.ts'
import { visitViews } from './sequences.ts'

export const NOT_A_MEMBER =
  "No member of this run's cohort has that id. Ids are matched exactly; `cohort --members` lists them."

export function patientPage({
  path,
  query,
}: {
  path: string
  query: PatientQuery
}): ReturnType<PredictionFile['page']> {
  using file = new PredictionFile(path)
  return file.page(query)
}

export function patientView({
  path,
  patient,
  intervals,
  study,
  extract,
}: StudyOnExtract & { path: string; patient: string; intervals: number[] }): PatientView {
  using file = new PredictionFile(path)
  const stored = file.get(patient)
  if (!stored) throw new Refusal(NOT_A_MEMBER)
  const { rates, ...risk } = stored
  const view = { ...risk, curve: curveFromRates(rates, intervals) }
  if (extract.state === 'deleted') return { ...view, visits: null }
  const { codes, record } = openExtract(extract)
  return { ...view, visits: visitViews(flatten(record(patient)!, risk.indexDay, codes, study), codes) }
}
