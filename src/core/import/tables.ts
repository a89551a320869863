// An extract's files as the tables that a format asks for, with every row entered in the ledger.
import { Refusal } from '../../shared/errors.ts'
import type { DateFormat } from '../../shared/extract.ts'
import { counted } from '../../shared/words.ts'
import { dateReader, readings } from './dates.ts'
import { type Header, type TableSpec, checkHeader, findHeader, plainName } from './header.ts'
import { type Ledger, REASONS } from './ledger.ts'
import { DATE_ADVICE, Row, SkipRow, cleanCell } from './row.ts'
import { readRows } from './rows.ts'
import type { SourceFile } from './sources.ts'

type Part = { file: SourceFile; header: Header }

/** Each of a format's tables with the files that hold it, if any. */
export type Layout = Map<TableSpec, Part[]>

export function filesNamed(files: SourceFile[], name: string): SourceFile[] {
  const pattern = new RegExp(`^${name}([ _.-]*(part)?[ _.-]*\\d+)*$`)
  return files.filter(({ stem }) => pattern.test(stem))
}

export async function checkedParts(spec: TableSpec, files: SourceFile[]): Promise<Part[]> {
  const folders = new Set(files.map(({ folder }) => folder))
  if (folders.size > 1) {
    throw new Refusal(
      `The ${spec.name} table is in several folders (${[...folders].join(', ')}). Import one extract's folder at a time.`,
    )
  }
  const parts: Part[] = []
  for (const file of files) {
    const header = await findHeader(file, spec)
    checkHeader(file, spec, header)
    parts.push({ file, header })
  }
  return parts
}

/** Looks through every date for one that can be read only day first, or only month first. */
export async function settleDateOrder(layout: Layout): Promise<DateFormat> {
  const evidence: Partial<Record<'dmy' | 'mdy' | 'either', string>> = {}
  for (const [{ dates = [] }, parts] of layout) {
    for (const { file, header } of dates.length > 0 ? parts : []) {
      await readRows(file, header, (cells, line) => {
        for (const column of dates) {
          const { dmy, mdy } = readings(cleanCell(cells[header.places[column] ?? -1]))
          if (dmy === undefined && mdy === undefined) continue
          evidence[mdy === undefined ? 'dmy' : dmy === undefined ? 'mdy' : 'either'] ??= `${file.name}, line ${line}`
        }
      })
    }
  }
  if (evidence.dmy && evidence.mdy) {
    throw new Refusal(
      `Dates are day first in ${evidence.dmy}, but month first in ${evidence.mdy}. Write them all as YYYY-MM-DD.`,
    )
  }
  if (evidence.dmy || evidence.mdy) return evidence.dmy ? 'dmy' : 'mdy'
  throw new Refusal(
    `${evidence.either}: the dates could be day first or month first, as 03/04/2019 could. Say which with --date-format dmy or --date-format mdy.`,
    'dateFormat',
  )
}

/** Rules and row counts from database shells, and the header again where files were joined. */
function isFurniture(cells: string[], header: Header, firstName: string): boolean {
  const first = cells[0].trim()
  if (/^(\(\d+ rows?( affected)?\)|\d+ rows? (selected|in set)\b.*|Completion time: .*)$/i.test(first)) return true
  if (/^[-=+]{2}/.test(first) && cells.every((cell) => /^[-=+\s]*$/.test(cell))) return true
  const mayBeHeader = Math.abs(first.length - header.cells[0].length) <= 4 && plainName(first) === firstName
  return mayBeHeader && header.cells.every((name, at) => plainName(cells[at] ?? '') === plainName(name))
}

const isBlank = (cell: string): boolean => cell.trim() === ''

export class Tables {
  private readonly layout: Layout
  private readonly ledger: Ledger
  private readonly readDate: ReturnType<typeof dateReader>
  private readonly onBytes: (count: number) => void

  constructor(layout: Layout, ledger: Ledger, dateFormat: DateFormat | undefined, onBytes: (count: number) => void) {
    this.layout = layout
    this.ledger = ledger
    this.readDate = dateReader(dateFormat)
    this.onBytes = onBytes
  }

  has(spec: TableSpec): boolean {
    return this.layout.get(spec)!.length > 0
  }

  /** Calls `onRow` for each data row of the table, which may be absent. */
  async read<Column extends string>(spec: TableSpec<Column>, onRow: (row: Row<Column>) => void): Promise<void> {
    for (const part of this.layout.get(spec)!) await this.readPart(part, onRow)
  }

  private async readPart<Column extends string>(
    { file, header }: Part,
    onRow: (row: Row<Column>) => void,
  ): Promise<void> {
    const { ledger } = this
    const row = new Row<Column>(ledger.open(file.name), file.name, header, this.readDate)
    const [width, firstName] = [header.cells.length, plainName(header.cells[0])]
    const take = (cells: string[], line: number): void => {
      if (cells.every(isBlank)) return
      row.cells = cells
      row.line = line
      ledger.read(row.file)
      if (cells.length === 1 && width > 1) return ledger.skip(row, 'notData')
      if (isFurniture(cells, header, firstName)) return ledger.skip(row, 'notData')
      if (cells.length > width && !cells.slice(width).every(isBlank)) return ledger.skip(row, 'tooManyCells')
      try {
        onRow(row)
        if (cells.length < width && !header.cells.slice(cells.length).every(isBlank)) ledger.note('shortRow')
      } catch (error) {
        if (!(error instanceof SkipRow)) throw error
        ledger.skip(row, error.reason)
      }
    }
    await readRows(file, header, take, this.onBytes)

    const { read, skipped } = ledger.files[row.file]
    const unreadable = skipped.find(({ reason }) => reason === REASONS.unreadableDate)
    if (unreadable && unreadable.rows > read / 2) {
      const problem = `${counted(unreadable.rows, 'row')} of ${read} have a date that cannot be read.`
      throw new Refusal(`${file.name}, line ${unreadable.lines[0]}: ${problem} ${DATE_ADVICE}`, 'dateFormat')
    }
  }
}
