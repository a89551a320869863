// What was found in each patient's record, kept from one count of a cohort to the next. Most edits of a study change one
// limit, and then nearly nothing has to be looked up again.
import type { Day } from '../base/days.ts'
import type { PatientRecord } from '../record/record.ts'
import type { CohortRules } from '../study/study.ts'
import type { FollowUp } from '../survival/follow-up.ts'
import type { Followed } from './labels.ts'
import type { Remember } from './remember.ts'
import type { Sample } from './sample.ts'

/**
 * One of a patient's index days, with its `place` among them. It has no `candidate` if it is not observed, and no day if
 * the patient has none.
 */
export type Start = {
  record: PatientRecord
  place: number
  among: number
  indexDay?: Day
  candidate?: Followed
  /** Its row in the last cohort that took it in. Making all rows anew would be half the work of an edit. */
  member?: Readonly<Sample & FollowUp>
}

/** Findings hold for as long as this is the same. Any rule that is not named here, also a new one, starts them afresh. */
export const findingsRestOn = (rules: CohortRules): unknown => ({
  ...rules,
  period: undefined,
  age: undefined,
  sex: undefined,
  priorObservationDays: undefined,
  criteria: undefined,
  horizonDays: undefined,
})

/** Each takes eight bytes for a candidate. */
const MOST_COLUMNS = 24

/** By candidate's row, with NaN for what has not been asked yet. */
class Column {
  values = new Float64Array()

  set(row: number, value: number): void {
    if (row >= this.values.length) {
      const larger = new Float64Array(2 * (row + 1)).fill(NaN)
      larger.set(this.values)
      this.values = larger
    }
    this.values[row] = value
  }
}

export class Findings {
  private starts?: Start[]
  /** The one that was used last comes last. */
  private readonly columns = new Map<string, Column>()

  /** Everyone's index days. Only the first time does it read `records`, and then one by one. */
  indexed(records: Iterable<PatientRecord>, startsOf: (record: PatientRecord) => Start[]): Iterable<Start> {
    return this.starts ?? this.indexing(records, startsOf)
  }

  private *indexing(records: Iterable<PatientRecord>, startsOf: (record: PatientRecord) => Start[]): Generator<Start> {
    const starts: Start[] = []
    let rows = 0
    for (const record of records) {
      for (const start of startsOf(record)) {
        if (start.candidate) start.candidate.row = rows++
        starts.push(start)
        yield start
      }
    }
    this.starts = starts
  }

  readonly remember: Remember = (about, find) => {
    const key = JSON.stringify(about)
    const column = this.columns.get(key) ?? new Column()
    this.columns.delete(key)
    this.columns.set(key, column)
    if (this.columns.size > MOST_COLUMNS) this.columns.delete(this.columns.keys().next().value!)
    return (sample) => {
      const { row = -1 } = sample as Partial<Followed>
      if (row < 0) return find(sample)
      if (row >= column.values.length || Number.isNaN(column.values[row])) column.set(row, find(sample))
      return column.values[row]
    }
  }
}
