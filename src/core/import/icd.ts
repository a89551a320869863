// What an ICD code's spelling shows about it.
import { codeFrom, splitCode } from '../../shared/codes.ts'
import { type Day, dayFromIso } from '../../shared/days.ts'
import type { CodeEntry } from '../record.ts'

const ICD9 = /^(\d{3}\.?\d{0,2}|\d{1,2}\.\d{1,2}|V\d\d\.?\d{0,2}|E(0[0-3]|[89]\d)\d\.?\d?)$/i
const ICD10 = /^(?!E9)[A-Z]\d[\dA-Z]\.?[\dA-Z]{0,4}$/i

/** `either` for the E and V codes that are spelt alike in both; undefined for what is neither. */
export function icdBySpelling(code: string): 'ICD9CM' | 'ICD10CM' | 'either' | undefined {
  const [could9, could10] = [ICD9.test(code), ICD10.test(code)]
  return could9 && could10 ? 'either' : could9 ? 'ICD9CM' : could10 ? 'ICD10CM' : undefined
}

/** When the United States changed over. */
const ICD10_FROM = dayFromIso('2015-10-01')
export const icdByDate = (day: Day): 9 | 10 => (day < ICD10_FROM ? 9 : 10)

const DIGITS_BEFORE_DOT: Record<string, number> = { ICD9CM: 3, ICD9PCS: 2 }

/** As `codeFrom`, but a dot shows how many leading zeros a spreadsheet took: 38.9 was 038.9. */
export function mendedCode(system: string, written: string): string {
  const digits = DIGITS_BEFORE_DOT[system]
  return codeFrom(system, digits ? written.replace(/^\d+(?=\.)/, (start) => start.padStart(digits, '0')) : written)
}

/** Among this many numeric ICD-9 codes, real data has some infections (001 to 099). */
const SURELY_SOME_ZEROS = 200

/** Faults that cannot be mended, only pointed out. */
export function icdDoubts(codes: CodeEntry[]): string[] {
  const values = (system: string): string[] =>
    codes
      .filter(({ code, patients }) => patients > 0 && code.startsWith(`${system}:`))
      .map(({ code }) => splitCode(code)[1])
  const numeric = values('ICD9CM').filter((value) => /^\d+$/.test(value))
  const doubts: string[] = []
  if (
    numeric.some(({ length }) => length < 3) ||
    (numeric.length >= SURELY_SOME_ZEROS && !numeric.some((value) => value.startsWith('0')))
  ) {
    doubts.push(
      'ICD-9 codes seem to have lost their leading zeros, which turns 038.9 (sepsis) into 389 (hearing loss). Export the codes again as text.',
    )
  }
  for (const [system, other] of [
    ['ICD9CM', 'ICD10CM'],
    ['ICD10CM', 'ICD9CM'],
  ]) {
    const count = values(system).filter((value) => icdBySpelling(value) === other).length
    if (count > 0) doubts.push(`Codes labelled ${system} but spelt like ${other}, kept as labelled: ${count}.`)
  }
  return doubts
}
