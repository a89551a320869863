// Reads an imported extract.
import { type CodeEntry, Events, type Groups, NO_EVENTS, type PatientRecord, type Sex, Visits } from '../core/record.ts'
import { type Database, fromBlob, openDatabase } from './database.ts'
import { EXTRACT_MIGRATIONS } from './migrations.ts'

type PatientRow = [
  id: string,
  birth: number | null,
  sex: Sex,
  death: number | null,
  observation: string,
  visits: Buffer,
  events: Buffer,
  sources: Buffer | null,
  groups: string | null,
]

type CodeRow = Omit<CodeEntry, 'ancestors'> & { ancestors: string | null }

const PATIENTS = 'SELECT id, birth, sex, death, observation, visits, events, sources, groups FROM patients'
export const EXTRACT_QUERIES = { everyone: `${PATIENTS} ORDER BY id`, one: `${PATIENTS} WHERE id = ?` }

function toRecord(
  [id, birth, sex, death, periods, visits, events, sources]: PatientRow,
  groups?: Groups,
): PatientRecord {
  const observation = (JSON.parse(periods) as (number | null)[][]).map(([start, end]) => ({ start, end }))
  return {
    id,
    birth,
    sex,
    death,
    observation,
    visits: new Visits(fromBlob(visits, Int32Array)),
    events: new Events(fromBlob(events, Int32Array)),
    sources: sources ? new Events(fromBlob(sources, Int32Array)) : NO_EVENTS,
    groups,
  }
}

export class ExtractFile implements Disposable {
  readonly codes: CodeEntry[]
  private readonly database: Database
  /** Many patients have the same values, and share one object. */
  private readonly groups = new Map<string, Groups>()

  constructor(path: string) {
    this.database = openDatabase(path, EXTRACT_MIGRATIONS, 'existing')
    this.database.pragma('query_only = ON')
    const select = this.database.prepare<[], CodeRow>('SELECT code, title, patients, ancestors FROM codes ORDER BY key')
    this.codes = select
      .all()
      .map(({ ancestors, ...entry }) => (ancestors ? { ...entry, ancestors: JSON.parse(ancestors) } : entry))
  }

  /** In the order of their ids, whatever the order of the source's rows. */
  *records(): Generator<PatientRecord> {
    for (const row of this.database.prepare<[], PatientRow>(EXTRACT_QUERIES.everyone).raw().iterate())
      yield toRecord(row, this.groupsOf(row))
  }

  record(id: string): PatientRecord | undefined {
    const row = this.database.prepare<[string], PatientRow>(EXTRACT_QUERIES.one).raw().get(id)
    return row && toRecord(row, this.groupsOf(row))
  }

  private groupsOf({ 8: text }: PatientRow): Groups | undefined {
    if (text === null) return undefined
    if (!this.groups.has(text)) this.groups.set(text, JSON.parse(text))
    return this.groups.get(text)
  }

  [Symbol.dispose](): void {
    this.database.close()
  }
}
