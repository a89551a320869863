// A cohort's warnings, as far as a report may print them.
import { counted } from '../../shared/words.ts'

const CODES_AND_DATES = /\b[A-Z]\w*:\S+|\d{4}-\d\d-\d\d/g

/** Any number that is no part of a code or a date may be a count of patients, or give one away. */
export function shownWarnings(warnings: string[], fewest: number): string[] {
  const shown = warnings.filter((text) => fewest <= 1 || !/\d/.test(text.replaceAll(CODES_AND_DATES, '')))
  if (shown.length === warnings.length) return shown
  const withheld = counted(warnings.length - shown.length, 'warning')
  return [
    ...shown,
    `Left out here, since their numbers could give away a small count: ${withheld}. The Evaluate step and the evaluate command show all of them.`,
  ]
}
