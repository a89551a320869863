// Finds a table's separator and header row, and which column is which.
import Papa from 'papaparse'
import { Refusal } from '../../shared/errors.ts'
import type { SourceFile } from './sources.ts'
import { readText } from './text.ts'

/** Each column's spellings, the usual one first. Case, spaces and punctuation do not matter. */
type Spellings<Column extends string> = Partial<Record<Column, string[]>>

export type TableSpec<Column extends string = string> = {
  /** The file's name without extensions. A table split over files may add a number to it. */
  name: string
  required: Spellings<Column>
  optional?: Spellings<Column>
  /** Columns that hold dates. */
  dates?: NoInfer<Column>[]
}

export type Header<Column extends string = string> = {
  separator: string
  /** Lines above the header row. */
  linesAbove: number
  cells: string[]
  places: Partial<Record<Column, number>>
  /** Required columns that are not there, by their usual spelling. */
  missing: string[]
}

const SEPARATORS = [',', '\t', ';', '|']
const LINES_TO_SEARCH = 40
const ENOUGH_TEXT = 1 << 16

export const plainName = (cell: string): string => cell.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

async function firstLines(file: SourceFile): Promise<string[]> {
  let text = ''
  for await (const chunk of readText(file)) if ((text += chunk).length > ENOUGH_TEXT) break
  if (!text.trim()) throw new Refusal(`${file.name} is empty. Export it again, or leave it out.`)
  return text.split('\n', LINES_TO_SEARCH)
}

/** The line and separator that show the most known columns; the first, if several do. */
export async function findHeader<Column extends string>(
  file: SourceFile,
  spec: TableSpec<Column>,
): Promise<Header<Column>> {
  const columns = Object.entries({ ...spec.required, ...spec.optional }) as [Column, string[]][]
  let best: Omit<Header<Column>, 'missing'> = { separator: ',', linesAbove: 0, cells: [], places: {} }
  for (const [linesAbove, line] of (await firstLines(file)).entries()) {
    for (const separator of SEPARATORS) {
      const [cells = []] = Papa.parse<string[]>(line, { delimiter: separator }).data
      const names = cells.map(plainName)
      const found = columns.flatMap(([column, spellings]) => {
        const place = spellings.map((spelling) => names.indexOf(plainName(spelling))).find((at) => at >= 0)
        return place === undefined ? [] : [[column, place]]
      })
      if (found.length > Object.keys(best.places).length) {
        best = { separator, linesAbove, cells, places: Object.fromEntries(found) }
      }
    }
  }
  const missing = columns.filter(([column]) => column in spec.required && best.places[column] === undefined)
  return { ...best, missing: missing.map(([, [usual]]) => usual) }
}

export function checkHeader(file: SourceFile, spec: TableSpec, { missing, linesAbove, cells, places }: Header): void {
  const place = `${file.name}, line ${linesAbove + 1}`
  if (missing.length > 0) {
    const needed = Object.values(spec.required).map((spellings) => spellings![0])
    throw new Refusal(
      `${place}: the header has no ${missing.map((name) => `"${name}"`).join(' or ')} column. ` +
        `The ${spec.name} table needs ${needed.join(', ')}. Add or rename the column, and import again.`,
    )
  }
  const names = cells.map(plainName)
  const twice = Object.values(places).find((at) => names.lastIndexOf(names[at!]) !== at)
  if (twice !== undefined)
    throw new Refusal(`${place}: two columns are called "${cells[twice]}". Remove or rename one.`)
}
