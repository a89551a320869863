export type Cell = string | number | null

function quoted(text: string): string {
  return /[",\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

/** For programs: every value exactly as it is. */
export const csvLine = (cells: readonly Cell[]): string => `${cells.map((cell) => quoted(String(cell ?? ''))).join()}\n`

/** For files that will be opened in a spreadsheet, which would run text that looks like a formula. */
export function spreadsheetLine(cells: readonly Cell[]): string {
  const safe = cells.map((cell) => {
    if (typeof cell !== 'string') return cell ?? ''
    const looksLikeFormula = /^[=+\-@＝＋－＠\t\r\n]/.test(cell) && !/^-\d+$/.test(cell)
    return `"${looksLikeFormula ? "'" : ''}${cell.replaceAll('"', '""')}"`
  })
  return `${safe.join()}\n`
}

/** Lines joined into pieces large enough to write efficiently. */
export function* csvChunks(rows: Iterable<readonly Cell[]>, line = csvLine): Generator<string> {
  let chunk = ''
  for (const row of rows) {
    if ((chunk += line(row)).length < 65_536) continue
    yield chunk
    chunk = ''
  }
  yield chunk
}
