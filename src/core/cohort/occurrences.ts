// When something happens in a record: a code that meets a phenotype, a discharge, an admission or death.
import type { Day } from '../../shared/days.ts'
import type { Phenotype } from '../../shared/study/cohort.ts'
import type { Events, PatientRecord, Visits } from '../record.ts'
import { mergedStays } from './stays.ts'

export const NEVER = Infinity

/** The first day from `from` on, or NEVER. */
export type Finder = (record: PatientRecord, from: Day) => Day

/** Matches an event by its own code or its source code. */
export function codeFinder(has: Uint8Array, { principalOnly, inpatientOnly, unplannedOnly }: Phenotype = {}): Finder {
  function counts(events: Events, event: number, visits: Visits): boolean {
    if (principalOnly && !events.isPrincipal(event)) return false
    if (!inpatientOnly && !unplannedOnly) return true
    const visit = events.visit(event)
    return visits.kind(visit) === 'inpatient' && !(unplannedOnly && visits.isPlanned(visit))
  }
  function firstIn(events: Events, visits: Visits, from: Day): Day {
    for (let event = 0; event < events.length; event++) {
      if (has[events.code(event)] && events.day(event) >= from && counts(events, event, visits))
        return events.day(event)
    }
    return NEVER
  }
  return ({ events, sources, visits }, from) => {
    const own = firstIn(events, visits, from)
    return sources.length > 0 ? Math.min(own, firstIn(sources, visits, from)) : own
  }
}

export function stayFinder(side: 'start' | 'end', { unplannedOnly }: Phenotype = {}): Finder {
  return ({ visits }, from) =>
    mergedStays(visits).find((stay) => stay[side] >= from && !(unplannedOnly && stay.planned))?.[side] ?? NEVER
}

export const deathFinder: Finder = ({ death }, from) => (death !== null && death >= from ? death : NEVER)

/** Dated on the second of two, where two are asked for: on the day of the first, nobody could know of the second. */
export function confirmed(find: Finder, { secondAfterDays }: Phenotype = {}): Finder {
  if (!secondAfterDays) return find
  return (record, from) => find(record, find(record, from) + secondAfterDays)
}
