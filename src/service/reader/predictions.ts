// Answers from a finished run, and the inputs for applying it to another extract.
import { readModelCard, writeSequences } from '../../core/model-files.ts'
import { flatten } from '../../core/sequence/flatten.ts'
import { curveFromRates } from '../../core/survival/intervals.ts'
import type { PatientQuery } from '../../shared/calls.ts'
import { Refusal } from '../../shared/errors.ts'
import type { PatientView } from '../../shared/previews.ts'
import { percent } from '../../shared/words.ts'
import { PredictionFile } from '../../store/prediction-file.ts'
import { UNK, FIRST_CODE } from '../../core/sequence/vocabulary.ts'
import { cohortWarnings } from './cohorts.ts'
import { openExtract } from './open-extract.ts'
import { Population, type StudyOnExtract } from './population.ts'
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

type ExternalJob = StudyOnExtract & { model: string; sequences: string; patient?: string }

/** Writes the sequences of another extract's cohort in a model's vocabulary. Returns the id of each row. */
export function prepareExternal({ model, sequences, patient, ...request }: ExternalJob): {
  ids: string[]
  warnings: string[]
} {
  const population = new Population(request)
  const subjects = population.subjects.filter(({ record }) => patient === undefined || record.id === patient)
  if (subjects.length === 0) throw new Refusal(NOT_A_MEMBER)
  const set = population.encode(subjects, readModelCard(model).vocabulary)
  writeSequences(sequences, set)

  const warnings = cohortWarnings(population.cohort!, request.study.cohort!, request.extract.summary)
  const [unknown, known] = [
    set.tokens.filter((token) => token === UNK),
    set.tokens.filter((token) => token >= FIRST_CODE),
  ]
  if (unknown.length > 0) {
    warnings.push(
      `${percent(unknown.length / (unknown.length + known.length))} of these patients' codes are new to the model, which reads them as [UNK].`,
    )
  }
  return { ids: subjects.map(({ record }) => record.id), warnings }
}
