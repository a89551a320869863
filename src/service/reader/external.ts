// The inputs for applying a run to another extract.
import { readModelCard, writeSequences } from '../../core/model-files.ts'
import { FIRST_CODE, UNK } from '../../core/sequence/vocabulary.ts'
import { Refusal } from '../../shared/errors.ts'
import { percent } from '../../shared/words.ts'
import { cohortWarnings } from './cohorts.ts'
import { Population, type StudyOnExtract } from './population.ts'
import { NOT_A_MEMBER } from './predictions.ts'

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
