// Who a study is about, and the day as of which each of them is seen.
import { type Cohort, type Member, buildCohort, emptyCohortAdvice } from '../../core/cohort/cohort.ts'
import type { PatientRecord } from '../../core/record.ts'
import type { Flattened } from '../../core/sequence/flatten.ts'
import type { SequenceSet } from '../../core/sequence/sequence-set.ts'
import { type Vocabulary, buildVocabulary } from '../../core/sequence/vocabulary.ts'
import { type Split, bySplit, splitOf } from '../../core/split.ts'
import type { Day } from '../../shared/days.ts'
import { Refusal } from '../../shared/errors.ts'
import type { Study } from '../../shared/study.ts'
import type { ExtractSource } from '../workspace.ts'
import { encodeSubjects, flattenedSubjects } from './encoding.ts'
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
  private readonly request: StudyOnExtract

  constructor({ study, extract }: StudyOnExtract) {
    const { codes, records } = openExtract(extract)
    this.study = study
    this.request = { study, extract }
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

  /** The cohort's members in each split; empty for a study that only pretrains. */
  get members(): Record<Split, Member[]> {
    return inSplits(this.cohort?.members ?? [], this.study.splitSeed)
  }

  /** Who the encoder learns from, and who validates that. */
  get pretraining(): Record<'train' | 'validation', Subject[]> {
    return this.splits
  }

  flattened(subjects: Subject[]): Iterable<Flattened> {
    return flattenedSubjects(this.request, subjects)
  }

  /** From training patients alone. */
  vocabulary(): Vocabulary {
    return buildVocabulary(this.flattened(this.splits.train), this.study.sequence.minCodeCount)
  }

  encode(subjects: Subject[], vocabulary: Vocabulary): SequenceSet {
    return encodeSubjects(this.request, subjects, vocabulary)
  }
}
