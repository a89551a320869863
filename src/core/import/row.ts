// The row being read, with its cells by column name. Messages give its place, and never a patient's values.
import { type Day, dayFrom, dayFromIso } from '../../shared/days.ts'
import { Refusal } from '../../shared/errors.ts'
import type { Header } from './files/header.ts'
import type { Ledger, Place, Reason } from './ledger.ts'

/** Thrown to leave the current row out, for a reason that the ledger records. Not an Error: it needs no stack. */
export class SkipRow {
  readonly reason: Reason

  constructor(reason: Reason) {
    this.reason = reason
  }
}

const MISSING = new Set([
  'NULL',
  'null',
  'Null',
  '(null)',
  'NA',
  'N/A',
  'n/a',
  '#N/A',
  '<NA>',
  'NaN',
  'nan',
  'NaT',
  'None',
  '\\N',
  '.',
  '-',
])
const SCIENTIFIC = /^-?\d(E\+|[.,]\d+E\+?)\d+$/i

/** Asked of every id, so the pattern is tried only where a mark or an E follows the first digit. */
function isRounded(text: string): boolean {
  const second = text.charCodeAt(text.startsWith('-') ? 2 : 1)
  return !(second >= 48 && second <= 57) && SCIENTIFIC.test(text)
}

export function cleanCell(cell = ''): string {
  // Most cells end in a digit and start without padding, and need no work.
  const [first, last] = [cell.charCodeAt(0), cell.charCodeAt(cell.length - 1)]
  if (first >= 48 && first <= 122 && last >= 48 && last <= 57) return cell
  const text = cell.trim()
  if (text.length <= 6 && MISSING.has(text)) return ''
  // A quote after padding is not seen by the parser, and ="007" is how spreadsheets are made to keep zeros.
  return text.endsWith('"') ? text.replace(/^=?"([^"]*)"$/, '$1').trim() : text
}

export const DATE_ADVICE =
  'Write dates as YYYY-MM-DD; a two-digit year could be in either century. If they are day counts from Excel or SAS, say so with --date-format excel or --date-format sas.'

/** Databases that allow no empty date write one of these instead. */
const BEGINNINGS_OF_TIME = new Set(
  ['1753-01-01', '1800-01-01', '1899-12-30', '1899-12-31', '1900-01-01'].map(dayFromIso),
)
const NEVER = dayFromIso('2900-01-01')

/** A named column, or for a wide table a place in the header. */
type Cell<Column> = Column | number

/** The part of a row that helpers need, whatever other columns it has. */
export type Cells<Column extends string> = Pick<Row<Column>, 'has' | 'text' | 'exact' | 'integer' | 'refusal'>

export class Row<Column extends string = string> implements Place {
  readonly file: number
  readonly fileName: string
  readonly header: Header<Column>
  line = 0
  cells: string[] = []
  private readonly places: Map<Cell<Column>, number>
  private readonly ledger: Ledger
  private readonly readDate: (text: string) => Day | undefined

  constructor(
    ledger: Ledger,
    file: number,
    fileName: string,
    header: Header<Column>,
    readDate: (text: string) => Day | undefined,
  ) {
    this.ledger = ledger
    this.file = file
    this.fileName = fileName
    this.header = header
    this.places = new Map([...Object.entries(header.places), ...header.cells.map((_, at) => [at, at])] as [
      Cell<Column>,
      number,
    ][])
    this.readDate = readDate
  }

  has(column: Column): boolean {
    return this.places.has(column)
  }

  /** Empty for a missing value or column. */
  text(column: Cell<Column>): string {
    const place = this.places.get(column)
    return place === undefined ? '' : cleanCell(this.cells[place])
  }

  /** An id or a code, whose every digit counts. */
  exact(column: Cell<Column>): string {
    const text = this.text(column)
    if (isRounded(text)) {
      throw this.refusal(
        column,
        'was rounded by a spreadsheet (as in 1.2E+15). Export the file again with that column as text.',
      )
    }
    return text
  }

  /** Null if empty. */
  integer(column: Column): number | null {
    const text = this.text(column)
    if (text && !/^\d+(\.0*)?$/.test(text))
      throw this.refusal(column, 'must be a whole number. Export the table again.')
    return text ? Number(text) : null
  }

  /** Null if empty. An unreadable date skips the row. */
  day(column: Cell<Column>): Day | null {
    const text = this.text(column)
    const day = text ? this.readDate(text) : null
    if (day === undefined) throw new SkipRow('unreadableDate')
    return day
  }

  /** For dates of birth, death and observation, where skipping the row would bias every result: refuses instead. */
  vitalDay(column: Column): Day | null {
    const text = this.text(column)
    if (!text) return null
    const day = text.startsWith('0000') ? NEVER : this.readDate(text)
    if (day !== undefined && day < NEVER && !BEGINNINGS_OF_TIME.has(day)) return day
    if (day !== undefined) {
      this.ledger.note('placeholderDate')
      return null
    }
    throw this.refusal(
      column,
      `is not a date that can be read. ${DATE_ADVICE}`,
      /^-?[\d.,]+$/.test(text) ? 'dateFormat' : undefined,
    )
  }

  /** A birth may be given by its year alone, which stands for 1 January. */
  birthDay(column: Column): Day | null {
    const text = this.text(column)
    if (!/^(18|19|20|21)\d\d$/.test(text)) return this.vitalDay(column)
    // As a count of days it would be 1905 or 1965. Only the second is a likely birth, unless the header says "year".
    const isCount =
      (this.readDate(text) ?? -Infinity) > dayFrom(1960, 1, 1)! && !/year|yr|yob/i.test(this.nameOf(column))
    return isCount ? this.vitalDay(column) : dayFrom(Number(text), 1, 1)!
  }

  private nameOf(column: Cell<Column>): string {
    return this.header.cells[this.places.get(column)!].trim()
  }

  refusal(column: Cell<Column>, problem: string, needs?: Refusal['needs']): Refusal {
    return new Refusal(`${this.fileName}, line ${this.line}: the value in "${this.nameOf(column)}" ${problem}`, needs)
  }
}
