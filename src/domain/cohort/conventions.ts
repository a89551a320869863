// How a cohort reads its extract, where the study has no say. A run keeps its own, so later rules never move its members.
import { indices } from '../base/arrays.ts'
import { type Day, isoDate } from '../base/days.ts'
import type { ExtractSummary } from '../record/extract.ts'
import { lastYearCollected } from './splits/calendar.ts'
import type { PatientRecord } from '../record/record.ts'
import { mergedStays } from '../record/stays.ts'

export type Conventions = {
  /** The day on which an outcome counts that is diagnosed in a later stay. */
  outcomesAt: 'admission' | 'discharge'
  deathsKnownTo: ExtractSummary['deathPrecision']
  /** Set where the stored end of observation depends on later stays, as in MIMIC-IV, and gives way to one that does not. */
  collectedThrough: number | null
  /** Whether a code matches its other spellings, as I64 does I64X. Without it, codes match only as they are written. */
  anySpelling?: boolean
  /** Whether roll-up and the Charlson index read national editions of ICD-10. */
  anyEdition?: boolean
  /** Whether an event whose value is 0 or "no" is passed over. */
  withoutDenials?: boolean
  /** Whether a roughly known death comes after the events of its month or year too, and not only after its stays. */
  deathsAfterEvents?: boolean
}

export function conventionsFor(
  { deathPrecision, observationEnd }: Pick<ExtractSummary, 'deathPrecision' | 'observationEnd'>,
  records: () => Iterable<PatientRecord>,
): Conventions {
  return {
    outcomesAt: 'admission',
    deathsKnownTo: deathPrecision,
    collectedThrough: observationEnd === 'yearAfterLastDischarge' ? lastYearCollected(records()) : null,
    anySpelling: true,
    anyEdition: true,
    withoutDenials: true,
    deathsAfterEvents: true,
  }
}

const ISO_LENGTHS = { month: 'YYYY-MM'.length, year: 'YYYY'.length }

/** A death known only roughly cannot have come before a discharge or an event of its own month or year. */
export function withPossibleDeath(
  record: PatientRecord,
  { deathsKnownTo, deathsAfterEvents }: Conventions,
): PatientRecord {
  const { death } = record
  if (death === null || deathsKnownTo === 'day') return record
  const periodOf = (day: Day): string => isoDate(day).slice(0, ISO_LENGTHS[deathsKnownTo])
  const isTooLate = (day: Day): boolean => day >= death && periodOf(day) === periodOf(death)
  const stay = mergedStays(record.visits).findLast(({ end }) => isTooLate(end))
  if (stay?.died) return { ...record, death: stay.end }
  const { events } = record
  const eventDays = deathsAfterEvents ? indices(events.length).map((event) => events.day(event)) : []
  const lastAlive = Math.max(stay?.end ?? -Infinity, eventDays.findLast(isTooLate) ?? -Infinity)
  return lastAlive < death ? record : { ...record, death: lastAlive + 1 }
}
