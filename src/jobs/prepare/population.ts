// Who a study is about, the day as of which each of them is seen, and who is in which split.
import { type Day, dayFromIso } from '../../domain/base/days.ts'
import { Refusal } from '../../domain/base/errors.ts'
import { type Cohort, type Member, emptyCohortAdvice } from '../../domain/cohort/cohort.ts'
import { type Sample, latestOfEach } from '../../domain/cohort/sample.ts'
import { type Calendar, calendarOf, usualCut } from '../../domain/cohort/splits/calendar.ts'
import {
  type Split,
  bySplit,
  developmentSplitOf,
  foldsOf,
  isInShare,
  splitOf,
} from '../../domain/cohort/splits/split.ts'
import type { PatientRecord } from '../../domain/record/record.ts'
import type { Study } from '../../domain/study/study.ts'
import { cohortFor } from '../extract/cohort-of.ts'
import { openExtract } from '../extract/open-extract.ts'
import type { StudyOnExtract } from '../extract/sources.ts'

type Pretraining = Record<'train' | 'validation', Sample[]>
type Cut = { calendar: Calendar; day: Day }

/** Without a cohort a record is seen whole, as of its last event. */
export const lastEventDay = ({ events }: PatientRecord): Day => events.day(events.length - 1)

export class Population {
  /** Absent for a study that only pretrains. */
  readonly cohort?: Cohort
  readonly subjects: Sample[]
  private readonly study: Study
  readonly request: StudyOnExtract
  private knownCut?: Cut
  private knownFolds?: Map<string, number>
  private knownSplits?: Record<Split, Sample[]>
  private knownPretraining?: Pretraining
  private knownFirsts?: Map<string, Sample>

  constructor(request: StudyOnExtract) {
    const { study, extract } = request
    const { records } = openExtract(extract)
    this.study = study
    this.request = request
    this.cohort = study.cohort && cohortFor(request)
    if (this.cohort?.members.length === 0) throw new Refusal(emptyCohortAdvice(this.cohort))
    this.subjects =
      this.cohort?.members ??
      Iterator.from(records())
        .filter(({ events }) => events.length > 0)
        .map((record) => ({ record, indexDay: lastEventDay(record) }))
        .toArray()
  }

  /** By id: each patient's first row, which places all of their rows in calendar time. */
  private get firsts(): Map<string, Sample> {
    return (this.knownFirsts ??= new Map(this.subjects.toReversed().map((subject) => [subject.record.id, subject])))
  }

  /** Where the test period starts, for a split by calendar time. Found late, since another extract needs no split. */
  get cut(): Cut | undefined {
    const { by, testFrom } = this.study.split
    if (by !== 'calendar' || this.knownCut) return this.knownCut
    if (!this.cohort)
      throw new Refusal('A split by calendar time goes by the index day. Add a cohort, or set split.by to "patient".')
    const calendar = calendarOf(this.request.extract.summary)
    const day = testFrom
      ? dayFromIso(testFrom)
      : usualCut([...this.firsts.values()].map(({ record, indexDay }) => calendar.place(record, indexDay)))
    if (day === undefined) {
      throw new Refusal(
        'The whole cohort has the same index day or year group, so time cannot divide it. Set split.by to "patient".',
      )
    }
    return (this.knownCut = { calendar, day })
  }

  /** A training patient whom `training.share` leaves out is still `train`: they are never scored. */
  splitOf(sample: Sample): Split {
    const { record } = sample
    const { splitSeed, split } = this.study
    if (split.folds) {
      this.knownFolds ??= foldsOf(
        splitSeed,
        this.subjects.map((subject) => subject.record.id),
        split.folds,
      )
      if (this.knownFolds.get(record.id) === split.fold) return 'test'
    } else if (split.by === 'patient') return splitOf(splitSeed, record.id, split.validationShare)
    if (this.cut && this.isInTestPeriod(this.firsts.get(record.id) ?? sample)) return 'test'
    return developmentSplitOf(splitSeed, record.id, split.validationShare)
  }

  isInTestPeriod({ record, indexDay }: Sample): boolean {
    return this.cut !== undefined && this.cut.calendar.place(record, indexDay) >= this.cut.day
  }

  /** The last day of a record that lies within the training period. */
  lastTrainingDay(record: PatientRecord): Day {
    return this.cut?.calendar.lastDayBefore(record, this.cut.day) ?? Infinity
  }

  /** `train` holds only the share that is trained on. Nothing is learned from an index day in the test period. */
  private divided<T extends Sample>(subjects: T[]): Record<Split, T[]> {
    const { splitSeed, training } = this.study
    const groups = bySplit((): T[] => [])
    for (const subject of subjects) {
      const split = this.splitOf(subject)
      if (split === 'train' && !isInShare(splitSeed, subject.record.id, training.share)) continue
      if (split === 'test' || !this.isInTestPeriod(subject)) groups[split].push(subject)
    }
    return groups
  }

  get splits(): Record<Split, Sample[]> {
    return (this.knownSplits ??= this.divided(this.subjects))
  }

  /** The cohort's members in each split; empty for a study that only pretrains. */
  get members(): Record<Split, Member[]> {
    return this.cohort ? (this.splits as Record<Split, Member[]>) : bySplit(() => [])
  }

  /** Who the encoder learns from, and who validates that. Each is there once, and is seen up to their `indexDay`. */
  get pretraining(): Pretraining {
    const isWider = this.cohort && this.study.training.pretrainOn === 'extract'
    return (this.knownPretraining ??= isWider ? this.wholeRecords() : this.latestRows())
  }

  private latestRows(): Pretraining {
    const { train, validation } = this.splits
    if (!this.study.cohort?.everyIndex) return { train, validation }
    return { train: latestOfEach(train), validation: latestOfEach(validation) }
  }

  /** Everyone in the extract who is not a test patient, as of their last event in the training period. */
  private wholeRecords(): Pretraining {
    const tested = new Set(this.splits.test.map(({ record }) => record.id))
    const subjects: Sample[] = []
    for (const record of openExtract(this.request.extract).records()) {
      if (tested.has(record.id)) continue
      const limit = this.lastTrainingDay(record)
      let last = record.events.length - 1
      while (last >= 0 && record.events.day(last) > limit) last--
      if (last >= 0) subjects.push({ record, indexDay: record.events.day(last) })
    }
    const { train, validation } = this.divided(subjects)
    return { train, validation }
  }
}
