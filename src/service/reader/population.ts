// Who a study is about, and the day as of which each of them is seen.
import { type Cohort, buildCohort, emptyCohortAdvice } from '../../core/cohort/cohort.ts'
import type { CodeEntry, PatientRecord } from '../../core/record.ts'
import { demographics } from '../../core/sequence/demographics.ts'
import { type Flattened, flatten } from '../../core/sequence/flatten.ts'
import { type SequenceSet, encodeSequences } from '../../core/sequence/sequence-set.ts'
import { type Vocabulary, buildVocabulary } from '../../core/sequence/vocabulary.ts'
import { type Split, bySplit, splitOf } from '../../core/split.ts'
import type { Day } from '../../shared/days.ts'
import { Refusal } from '../../shared/errors.ts'
import type { Study } from '../../shared/study.ts'
import type { ExtractSource } from '../workspace.ts'
import { openExtract } from './open-extract.ts'

export type StudyOnExtract = { study: Study; extract: ExtractSource }
export type Subject = { record: PatientRecord; indexDay: Day }

export function inSplits<T extends Subject>(subjects: T[], splitSeed: number): Record<Split, T[]> {
  const groups = Object.groupBy(subjects, ({ record }) => splitOf(splitSeed, record.id))
  return bySplit((split) => groups[split] ?? [])
}

/** Without a cohort a record is seen whole, as of its last event. */
export const lastEventDay = ({ events }: PatientRecord): Day => events.day(events.length - 1)

export class Population {
  /** Absent for a study that only pretrains. */
  readonly cohort?: Cohort
  readonly subjects: Subject[]
  private readonly study: Study
  private readonly codes: CodeEntry[]

  constructor({ study, extract }: StudyOnExtract) {
    const { codes, records } = openExtract(extract)
    this.study = study
    this.codes = codes
    this.cohort = study.cohort && buildCohort(records(), codes, study.cohort)
    if (this.cohort?.members.length === 0) throw new Refusal(emptyCohortAdvice(this.cohort))
    this.subjects =
      this.cohort?.members ??
      [...records()]
        .filter(({ events }) => events.length > 0)
        .map((record) => ({ record, indexDay: lastEventDay(record) }))
  }

  get splits(): Record<Split, Subject[]> {
    return inSplits(this.subjects, this.study.splitSeed)
  }

  /** One at a time, since all of them at once would take many times the memory of the extract. */
  *flattened(subjects: Subject[]): Generator<Flattened & { demographics: number[] }> {
    for (const { record, indexDay } of subjects) {
      yield Object.assign(flatten(record, indexDay, this.codes, this.study), {
        demographics: demographics(record, indexDay),
      })
    }
  }

  /** From training patients alone. */
  vocabulary(): Vocabulary {
    return buildVocabulary(this.flattened(this.splits.train), this.study.sequence.minCodeCount)
  }

  encode(subjects: Subject[], vocabulary: Vocabulary): SequenceSet {
    return encodeSequences(this.flattened(subjects), vocabulary)
  }
}
