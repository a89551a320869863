// What every format pours its rows into: patients, visits, events and code titles.
import { codeFrom } from '../../shared/codes.ts'
import type { Day } from '../../shared/days.ts'
import { hash32 } from '../random.ts'
import {
  type EventKind,
  type Period,
  type Person,
  type Sex,
  type VisitKind,
  eventFlags,
  visitFlags,
} from '../record.ts'
import type { Ledger, Note, Place } from './ledger.ts'
import { type Row, SkipRow } from './row.ts'
import { FILE_SHIFT, HAS_VISIT_ID, IS_VISIT, NO_DAY, type Staging } from './staging.ts'

export type VisitRow = {
  patient: string
  id: string
  start: Day | null
  end: Day | null
  kind: VisitKind
  planned?: boolean
}

export type EventRow = {
  patient: string
  /** Empty where the patient's day is the visit. */
  visit: string
  /** Null for a diagnosis that takes its visit's end. */
  day: Day | null
  system: string
  code: string
  kind: EventKind
  principal?: boolean
  title?: string
}

const SEXES: Record<string, Sex> = {
  f: 'F',
  female: 'F',
  woman: 'F',
  w: 'F',
  m: 'M',
  male: 'M',
  man: 'M',
  u: '',
  unknown: '',
}

/** A cell is a slice that keeps its whole chunk of the file in memory; a copy does not. */
const detached = (text: string): string => (text.length < 13 ? text : Buffer.from(text).toString())

/** A column of whole numbers with gaps comes out of pandas and R as 123.0. */
const withoutPoint = (text: string): string => (text.endsWith('.0') ? text.replace(/^(-?\d+)\.0$/, '$1') : text)
const NUMERIC_SYSTEMS = new Set(['SNOMED', 'RXNORM', 'NDC', 'OMOP', 'CPT4'])

export class Collector {
  readonly people: Person[] = []
  readonly codes: { code: string; title: string }[] = []
  /** The last day on which anything starts. */
  lastDay: Day = -Infinity
  /** Without a patient table, a patient is anyone that a row names. */
  admitsAnyone = false

  private readonly staging: Staging
  private readonly ledger: Ledger
  private readonly patientNumbers = new Map<string, number>()
  private readonly codeNumbers = new Map<string, number>()
  private readonly codesAsWritten = new Map<string, Map<string, number>>()

  constructor(staging: Staging, ledger: Ledger) {
    this.staging = staging
    this.ledger = ledger
  }

  note(note: Note): void {
    this.ledger.note(note)
  }

  /** Numbers are left unread: 1 is male in some sources and female in others. */
  sex(text: string): Sex {
    const known = Object.hasOwn(SEXES, text.toLowerCase())
    if (text && !known) this.note('unknownSex')
    return known ? SEXES[text.toLowerCase()] : ''
  }

  /** A patient may have several rows only to list several periods of observation. */
  patient(row: Row<never>, person: Omit<Person, 'observation'>, period: Period = { start: null, end: null }): void {
    if (!person.id) throw new SkipRow('noPatient')
    if ((period.start ?? -Infinity) > (period.end ?? Infinity)) {
      throw row.refusal(undefined, 'observation ends before it starts. Correct the dates, and import again.')
    }
    const earlier = this.people[this.patientNumbers.get(person.id) ?? -1]
    if (!earlier) return void this.enrol({ ...person, id: detached(person.id), observation: [period] })
    if (earlier.birth !== person.birth || earlier.sex !== person.sex || earlier.death !== person.death) {
      throw row.refusal(
        undefined,
        'this patient has an earlier row with another birth date, sex or death date. Keep one of them.',
      )
    }
    if (earlier.observation.some(({ start, end }) => start === period.start && end === period.end))
      throw new SkipRow('duplicate')
    earlier.observation.push(period)
  }

  /** For a death that the patient table may lack. */
  deathUnlessKnown(patient: string, day: Day): void {
    this.people[this.numberOf(patient)].death ??= day
  }

  visit(place: Place, { patient, id, start, end, kind, planned }: VisitRow): void {
    if (!id) throw new SkipRow('noVisitId')
    const first = start ?? end
    if (first === null) throw new SkipRow('noDate')
    this.stage(place, this.numberOf(patient), IS_VISIT | visitFlags(kind, planned), id, first, end ?? NO_DAY)
  }

  event(place: Place, { patient, visit, day, system, code, kind, principal, title }: EventRow): void {
    if (!code) throw new SkipRow('noCode')
    if (day === null && !(visit && kind === 'diagnosis')) throw new SkipRow('noDate')
    const [person, number] = [this.numberOf(patient), this.codeNumber(system, code)]
    if (title) this.entitle(number, title)
    this.stage(place, person, eventFlags(kind, principal), visit, day ?? NO_DAY, number)
  }

  /** Call after the events: a dictionary's other codes are not kept. */
  title(system: string, code: string, title: string): void {
    const number = this.codeNumbers.get(codeFrom(system, code))
    if (number !== undefined && title) this.entitle(number, title)
  }

  /** Of several titles the first in the alphabet stays, so that the order of rows does not matter. */
  private entitle(number: number, title: string): void {
    const entry = this.codes[number]
    if (!entry.title || title < entry.title) entry.title = detached(title)
  }

  private enrol(person: Person): number {
    this.patientNumbers.set(person.id, this.people.length)
    return this.people.push(person) - 1
  }

  private numberOf(id: string): number {
    if (!id) throw new SkipRow('noPatient')
    const number =
      this.patientNumbers.get(id) ?? this.patientNumbers.get(withoutPoint(id)) ?? this.patientNumbers.get(`${id}.0`)
    if (number !== undefined) return number
    if (!this.admitsAnyone) throw new SkipRow('unknownPatient')
    return this.enrol({
      id: detached(id),
      birth: null,
      sex: '',
      death: null,
      observation: [{ start: null, end: null }],
    })
  }

  private codeNumber(system: string, written: string): number {
    let spellings = this.codesAsWritten.get(system)
    if (!spellings) this.codesAsWritten.set(system, (spellings = new Map()))
    let number = spellings.get(written)
    if (number === undefined) {
      const code = detached(codeFrom(system, NUMERIC_SYSTEMS.has(system) ? withoutPoint(written) : written))
      number = this.codeNumbers.get(code) ?? this.codes.push({ code, title: '' }) - 1
      this.codeNumbers.set(code, number)
      spellings.set(detached(written), number)
    }
    return number
  }

  /** A visit id has only to tell one patient's visits apart, so two hashes stand for it and it is never stored. */
  private stage({ file, line }: Place, patient: number, flags: number, visit: string, day: Day, value: number): void {
    if (day > this.lastDay) this.lastDay = day
    const id = withoutPoint(visit)
    const allFlags = flags | (visit ? HAS_VISIT_ID : 0) | (file << FILE_SHIFT)
    this.staging.add(patient, allFlags, hash32(id), hash32(id, 0x9e3779b9), day, value, line)
  }
}
