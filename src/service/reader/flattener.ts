import type { PatientRecord } from '../../core/record.ts'
import { type Flattened, flatten } from '../../core/sequence/flatten.ts'
import type { Day } from '../../shared/days.ts'
import { openExtract } from './open-extract.ts'
import type { StudyOnExtract } from './population.ts'

/** Lays out the extract's records as the study says. Training, prediction and the preview all go through this. */
export function flattenerFor({ study, extract }: StudyOnExtract): (record: PatientRecord, day: Day) => Flattened {
  const { codes } = openExtract(extract)
  return (record, day) => flatten(record, day, codes, study)
}
