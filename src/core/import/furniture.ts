// Rows of a table that are not data.
import { type Header, plainName } from './files/header.ts'

export const isBlank = (cell: string): boolean => cell.trim() === ''

const FOOTER = /^(\(\d+ rows?( affected)?\)|\d+ rows? (selected|in set)\b.*|Completion time: .*)$/i

const TOTAL = /^ ?(grand )?totals?:?$/i

/** Totals, rules and row counts from database shells, and the header again where files were joined. */
export function furnitureTest({ cells: names, places }: Header): (cells: string[]) => boolean {
  const telling = Math.min(...(Object.values(places) as number[]))
  const [tellingName, plainNames] = [plainName(names[telling]), new Set(names.map(plainName).filter(Boolean))]
  return (cells) => {
    if (cells.length === 1) return names.length > 1 || FOOTER.test(cells[0].trim())
    if (cells[0].charCodeAt(cells[0].length - 1) > 57 && TOTAL.test(cells[0])) return true
    // Nearly every real row has a digit at the end of its first known cell, and no header, rule or footer has.
    const cell = cells[telling] ?? ''
    const last = cell.charCodeAt(cell.length - 1)
    if (last >= 48 && last <= 57 && !/\d$/.test(tellingName)) return false
    if (FOOTER.test(cells[0].trim()) || cells.every((each) => /^[-=+\s]*$/.test(each))) return true
    return plainNames.has(plainName(cell)) && cells.every((each) => isBlank(each) || plainNames.has(plainName(each)))
  }
}

/** Whether a row that is no data starts a table of another shape, whose rows would then be misread or lost. */
export function startsAnotherTable(cells: string[], { cells: names }: Header): boolean {
  const plainNames = names.map(plainName).filter(Boolean)
  const parts = (cells.length === 1 ? cells[0].split(/[,;|\t]/) : cells).map(plainName).filter(Boolean)
  if (cells.length === 1) return names.length > 2 && parts.length === plainNames.length && !FOOTER.test(cells[0].trim())
  return parts.length > 0 && parts.every((part) => plainNames.includes(part)) && parts.join() !== plainNames.join()
}
