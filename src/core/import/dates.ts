// Dates as people write them. The day is taken as written: a time or an offset after it never moves it.
import { type Day, dayFrom } from '../../shared/days.ts'
import type { DateFormat } from '../../shared/mapping.ts'

const MONTHS = 'january february march april may june july august september october november december'.split(' ')

const TIME = String.raw`(?:(?:[T:_]|,?\s+)\d{1,2}[:.]?\d{2}.*|Z|[+-]\d\d:\d\d)?$`
const YEAR_FIRST = new RegExp(String.raw`^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})${TIME}`)
const COMPACT = new RegExp(String.raw`^(\d{4})(\d{2})(\d{2})(?:\d{4}|\d{6}|\.0+)?${TIME}`)
const YEAR_LAST = new RegExp(String.raw`^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4})${TIME}`)
const DAY_THEN_NAME = new RegExp(
  String.raw`^(?:[a-z]+,? )?(\d{1,2})(?:st|nd|rd|th)?[-/. ]*([a-z]{3,9})[-/., ]*(\d{4})${TIME}`,
  'i',
)
const NAME_THEN_DAY = new RegExp(
  String.raw`^(?:[a-z]+,? )?([a-z]{3,9})[-. ]+(\d{1,2})(?:st|nd|rd|th)?[-, ]+(\d{4})${TIME}`,
  'i',
)
const DAY_COUNT = /^-?\d{1,5}([.,]\d+)?$/

const EPOCHS = { excel: dayFrom(1899, 12, 30)!, sas: dayFrom(1960, 1, 1)! }

const monthNumber = (name: string): number => 1 + MONTHS.findIndex((month) => month.startsWith(name.toLowerCase()))

/** What the text could mean under each format that fits it. Empty if it is no date. */
export function readings(text: string): { any?: Day } & Partial<Record<DateFormat, Day>> {
  let match = YEAR_FIRST.exec(text) ?? COMPACT.exec(text)
  if (match) return { any: dayFrom(+match[1], +match[2], +match[3]) }
  if ((match = DAY_THEN_NAME.exec(text))) return { any: dayFrom(+match[3], monthNumber(match[2]), +match[1]) }
  if ((match = NAME_THEN_DAY.exec(text))) return { any: dayFrom(+match[3], monthNumber(match[1]), +match[2]) }
  if ((match = YEAR_LAST.exec(text))) {
    const [dmy, mdy] = [dayFrom(+match[3], +match[2], +match[1]), dayFrom(+match[3], +match[1], +match[2])]
    return dmy === mdy ? { any: dmy } : { dmy, mdy }
  }
  if (!DAY_COUNT.test(text)) return {}
  const days = Math.floor(Number(text.replace(',', '.')))
  return { excel: days > 0 ? EPOCHS.excel + days : undefined, sas: EPOCHS.sas + days }
}

/** Thrown at the first date whose day and month could be either way round, when no format has been settled. */
export class UnsettledDates extends Error {}

const REMEMBERED = 200_000

/** The digits of YYYY-MM-DD as one number; NaN for any other text. A number is much quicker to look up. */
function isoDigits(text: string): number {
  if (text.length !== 10 || text[4] !== '-' || text[7] !== '-') return NaN
  let digits = 0
  for (let at = 0; at < 10; at += at === 3 || at === 6 ? 2 : 1) {
    const digit = text.charCodeAt(at) - 48
    if (digit < 0 || digit > 9) return NaN
    digits = 10 * digits + digit
  }
  return digits
}

export function dateReader(format?: DateFormat): (text: string) => Day | undefined {
  const known = new Map<string | number, Day | undefined>()
  return (text) => {
    const key = isoDigits(text) || text
    let day = known.get(key)
    if (day !== undefined) return day
    const could = readings(text)
    if (!format && (could.dmy ?? could.mdy) !== undefined) throw new UnsettledDates()
    day = could.any ?? (format && could[format])
    // Timestamps rarely repeat, and are not worth remembering.
    if (text.length <= 12 && known.size < REMEMBERED) known.set(key, day)
    return day
  }
}
