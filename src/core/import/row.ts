// The row being read, with its cells by column name. Messages give its place, and never a patient's values.
import type { Day } from '../../shared/days.ts'
import { Refusal } from '../../shared/errors.ts'
import type { Header } from './header.ts'
import type { Place, Reason } from './ledger.ts'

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
const SCIENTIFIC = /^-?\d([.,]\d+)?E\+\d+$/i

export function cleanCell(cell = ''): string {
  const text = cell.trim()
  if (text.length <= 6 && MISSING.has(text)) return ''
  // A quote after padding is not seen by the parser, and ="007" is how spreadsheets are made to keep zeros.
  return text.endsWith('"') ? text.replace(/^=?"([^"]*)"$/, '$1').trim() : text
}

export const DATE_ADVICE =
  'Write dates as YYYY-MM-DD. If they are day counts from Excel or SAS, say so with --date-format excel or --date-format sas.'

export class Row<Column extends string = string> implements Place {
  readonly file: number
  line = 0
  cells: string[] = []
  private readonly fileName: string
  private readonly header: Header<Column>
  private readonly readDate: (text: string) => Day | undefined

  constructor(file: number, fileName: string, header: Header<Column>, readDate: (text: string) => Day | undefined) {
    this.file = file
    this.fileName = fileName
    this.header = header
    this.readDate = readDate
  }

  has(column: Column): boolean {
    return this.header.places[column] !== undefined
  }

  /** Empty for a missing value or column. */
  text(column: Column): string {
    const place = this.header.places[column]
    return place === undefined ? '' : cleanCell(this.cells[place])
  }

  /** An id or a code, whose every digit counts. */
  exact(column: Column): string {
    const text = this.text(column)
    if (text.includes('+') && SCIENTIFIC.test(text)) {
      throw this.refusal(
        column,
        'was rounded by a spreadsheet (as in 1.2E+15). Export the file again with that column as text.',
      )
    }
    return text
  }

  /** Null if empty. An unreadable date skips the row. */
  day(column: Column): Day | null {
    const text = this.text(column)
    const day = text ? this.readDate(text) : null
    if (day === undefined) throw new SkipRow('unreadableDate')
    return day
  }

  /** For dates of birth, death and observation, where skipping the row would bias every result: refuses instead. */
  vitalDay(column: Column): Day | null {
    const text = this.text(column)
    const day = text ? this.readDate(text) : null
    if (day !== undefined) return day
    throw this.refusal(
      column,
      `is not a date that can be read. ${DATE_ADVICE}`,
      /^-?[\d.,]+$/.test(text) ? 'dateFormat' : undefined,
    )
  }

  refusal(column: Column | undefined, problem: string, needs?: Refusal['needs']): Refusal {
    const subject = column ? `the value in "${this.header.cells[this.header.places[column]!].trim()}" ` : ''
    return new Refusal(`${this.fileName}, line ${this.line}: ${subject}${problem}`, needs)
  }
}
