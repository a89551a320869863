import type { Day } from '../../shared/days.ts'
import type { Visits } from '../record.ts'

export type Stay = { start: Day; end: Day }

/** Inpatient visits in order. Those that overlap or touch are one stay, so that a transfer is no readmission. */
export function mergedStays(visits: Visits): Stay[] {
  const stays: Stay[] = []
  for (let visit = 0; visit < visits.length; visit++) {
    if (visits.kind(visit) !== 'inpatient') continue
    const latest = stays.at(-1)
    if (latest && visits.start(visit) <= latest.end) latest.end = Math.max(latest.end, visits.end(visit))
    else stays.push({ start: visits.start(visit), end: visits.end(visit) })
  }
  return stays
}
