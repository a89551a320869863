import type { Day } from '../../shared/days.ts'
import type { Visits } from '../record.ts'

/** `planned` is as the stay began, and undefined where the source does not say. */
export type Stay = { start: Day; end: Day; planned?: boolean }

/** Inpatient visits in order. Those that overlap or touch are one stay, so that a transfer is no readmission. */
export function mergedStays(visits: Visits): Stay[] {
  const stays: Stay[] = []
  for (let visit = 0; visit < visits.length; visit++) {
    if (visits.kind(visit) !== 'inpatient') continue
    const [latest, start, end, planned] = [
      stays.at(-1),
      visits.start(visit),
      visits.end(visit),
      visits.isPlanned(visit),
    ]
    if (!latest || start > latest.end) stays.push({ start, end, planned })
    else {
      latest.end = Math.max(latest.end, end)
      // Of the visits that open a stay on one day, an unplanned one decides, whichever is stored first.
      if (start === latest.start && latest.planned !== false) latest.planned = planned ?? latest.planned
    }
  }
  return stays
}
