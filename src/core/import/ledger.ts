// Accounts for every row, and for what was kept in spite of a doubt.
import type { FileLedger } from '../../shared/extract.ts'
import { grouped } from '../../shared/words.ts'

const EXAMPLES = 5

export const REASONS = {
  notData: 'not a data row',
  tooManyCells: 'more cells than the header',
  noPatient: 'no patient id',
  unknownPatient: 'patient not in the patient table',
  noCode: 'no code',
  noDate: 'no date',
  unreadableDate: 'unreadable date',
  noVisitId: 'no visit id',
  duplicate: 'duplicate',
} as const
export type Reason = keyof typeof REASONS

const NOTES = {
  beforeBirth: "Events dated before the patient's birth, kept",
  afterDeath: "Events dated after the patient's death, kept",
  outsideObservation: 'Events outside observation, kept',
  unlistedVisit: 'Events that name a visit missing from the visit table, kept',
  endsBeforeStart: 'Visits that end before they start, taken to last one day',
  noDischarge: 'Inpatient visits without an end date, taken to end with their last event',
  unknownVisitKind: 'Visits whose kind is not inpatient, emergency or outpatient, kept without a kind',
  unknownSex: 'Patients whose sex is neither female nor male as written, kept without a sex',
  shortRow: 'Rows with fewer cells than the header, read with the rest empty',
} as const
export type Note = keyof typeof NOTES

/** A row's place: `file` indexes the ledger's files. */
export type Place = { file: number; line: number }

export class Ledger {
  readonly files: FileLedger[] = []
  private readonly notes = new Map<Note, number>()
  private readonly remarks: string[] = []

  open(name: string): number {
    return this.files.push({ file: name, read: 0, kept: 0, skipped: [] }) - 1
  }

  read(file: number): void {
    this.files[file].read++
    this.files[file].kept++
  }

  skip({ file, line }: Place, why: Reason): void {
    const { skipped } = this.files[file]
    let entry = skipped.find(({ reason }) => reason === REASONS[why])
    if (!entry) skipped.push((entry = { reason: REASONS[why], rows: 0, lines: [] }))
    this.files[file].kept--
    entry.rows++
    if (entry.lines.length < EXAMPLES || line < entry.lines.at(-1)!) {
      entry.lines = [...entry.lines, line].toSorted((a, b) => a - b).slice(0, EXAMPLES)
    }
  }

  note(note: Note): void {
    this.notes.set(note, (this.notes.get(note) ?? 0) + 1)
  }

  remark(text: string): void {
    this.remarks.push(text)
  }

  warnings(): string[] {
    const notes = Object.keys(NOTES) as Note[]
    const counts = notes.flatMap((note) =>
      this.notes.has(note) ? `${NOTES[note]}: ${grouped(this.notes.get(note)!)}.` : [],
    )
    return [...this.remarks, ...counts]
  }
}
