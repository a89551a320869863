// Counts what an import holds, one finished record at a time.
import { createHash } from 'node:crypto'
import { splitCode } from '../../shared/codes.ts'
import { isoDate } from '../../shared/days.ts'
import type { ExtractSummary } from '../../shared/extract.ts'
import { sum } from '../arrays.ts'
import { type CodeEntry, type PatientRecord, activeSpan } from '../record.ts'
import type { Ledger } from './ledger.ts'

type Counts = Pick<ExtractSummary, 'patients' | 'deaths' | 'visits' | 'inpatientVisits' | 'events'>

export class Census {
  /** Patients with events or visits, but no end of observation. */
  withoutEnd = 0
  private readonly counts: Counts = { patients: 0, deaths: 0, visits: 0, inpatientVisits: 0, events: 0 }
  private readonly codes: CodeEntry[]
  private readonly ledger: Ledger
  private readonly eventsByCode: Int32Array
  private readonly lastPatientByCode: Int32Array
  private readonly mixedRecords = new Uint32Array(8)
  private first = Infinity
  private last = -Infinity

  /** Fills in each code's `patients`. */
  constructor(codes: CodeEntry[], ledger: Ledger) {
    this.codes = codes
    this.ledger = ledger
    this.eventsByCode = new Int32Array(codes.length)
    this.lastPatientByCode = new Int32Array(codes.length)
  }

  add(record: PatientRecord): void {
    const { id, birth, sex, death, observation, visits, events } = record
    const patient = ++this.counts.patients
    if (death !== null) this.counts.deaths++
    this.counts.visits += visits.length
    this.counts.events += events.length
    for (let visit = 0; visit < visits.length; visit++)
      if (visits.kind(visit) === 'inpatient') this.counts.inpatientVisits++

    for (let event = 0; event < events.length; event++) {
      const [code, day] = [events.code(event), events.day(event)]
      this.eventsByCode[code]++
      if (this.lastPatientByCode[code] !== patient) this.codes[code].patients++
      this.lastPatientByCode[code] = patient
      if (birth !== null && day < birth) this.ledger.note('beforeBirth')
      if (death !== null && day > death) this.ledger.note('afterDeath')
      if (!observation.some(({ start, end }) => day >= (start ?? day) && day <= (end ?? day)))
        this.ledger.note('outsideObservation')
    }

    const span = activeSpan(record)
    if (span) [this.first, this.last] = [Math.min(this.first, span[0]), Math.max(this.last, span[1])]
    if (span && observation.at(-1)!.end === null) this.withoutEnd++

    // Summing the records' hashes makes the fingerprint blind to their order.
    const person = JSON.stringify([id, birth, sex, death, observation, visits.length])
    const hash = createHash('sha256').update(person).update(visits.packed).update(events.packed).digest()
    for (let word = 0; word < this.mixedRecords.length; word++) this.mixedRecords[word] += hash.readUInt32LE(4 * word)
  }

  summary(): Counts & Pick<ExtractSummary, 'codes' | 'systems' | 'dates' | 'fingerprint'> {
    const used = [...this.codes.keys()].filter((key) => this.codes[key].patients > 0)
    const systems = [...Map.groupBy(used, (key) => splitCode(this.codes[key].code)[0])].map(([system, keys]) => ({
      system,
      codes: keys.length,
      events: sum(keys.map((key) => this.eventsByCode[key])),
    }))
    const spellings = this.codes.map(({ code }) => code).join('\n')
    return {
      ...this.counts,
      codes: used.length,
      systems: systems.toSorted((a, b) => b.events - a.events),
      dates: this.first <= this.last ? { first: isoDate(this.first), last: isoDate(this.last) } : null,
      fingerprint: createHash('sha256').update(this.mixedRecords).update(spellings).digest('hex'),
    }
  }
}
