// A range of codes as the fewest patterns that cover it, whichever of its codes an extract happens to have.
import { indices } from '../../../base/arrays.ts'

const CODE = String.raw`[a-z]?\d[\dab]+(?:\.\d*)?(?:\.?[x*%]+)?`
const RANGE = new RegExp(String.raw`^(${CODE})-(${CODE}|\.?\d)$|^(${CODE})-(\.\d\d)$`, 'i')

const bare = (code: string): string => code.replace(/\.?[x*%]*$/i, '').toUpperCase()

/** Its first and last code, each in full: I60-64 ends with I64, and 428.0-.9 with 428.9. */
export function endsOf(written: string): [string, string] | undefined {
  const [from, to] = RANGE.exec(written)?.slice(1).filter(Boolean).map(bare) ?? []
  if (!from) return undefined
  const [category, detail = ''] = from.split('.')
  const letter = /^[A-Z]?/.exec(from)![0]
  if (/^[A-Z]/.test(to)) return [from, to]
  if (to.startsWith('.')) return [from, category + to]
  if (!to.includes('.') && to.length <= detail.length) return [from, from.slice(0, -to.length) + to]
  if (to.split('.')[0].length === category.length - letter.length) return [from, letter + to]
  const isShortened = category.length === 3 && !detail && /^\d\d?$/.test(to)
  return isShortened ? [from, from.slice(0, -to.length) + to] : undefined
}

/** The starts of all strings from `from` to `to`, which are of one length: a letter or a digit, then digits. */
function startsBetween(start: string, from: string, to: string): string[] {
  if (start && /^0*$/.test(from) && /^9*$/.test(to)) return [start]
  const [first, last] = [from.charCodeAt(0), to.charCodeAt(0)]
  return indices(last - first + 1).flatMap((step) =>
    startsBetween(
      start + String.fromCharCode(first + step),
      step === 0 ? from.slice(1) : '0'.repeat(from.length - 1),
      first + step === last ? to.slice(1) : '9'.repeat(to.length - 1),
    ),
  )
}

/** Without dots. Each takes in the codes that begin with it. Undefined for a range that runs backwards or mixes kinds. */
export function startsIn(ends: [string, string]): string[] | undefined {
  // A category with a letter closes its block, as O9A does O00-O9A.
  const [from, to] = [ends[0], ends[1].replace(/^([A-Z]\d)A$/, '$19')].map((code) => code.replace('.', ''))
  const length = Math.max(from.length, to.length)
  const [low, high] = [from.padEnd(length, '0'), to.padEnd(length, '9')]
  const areAlike = [/^\d+$/, /^[A-Z]\d+$/].some((shape) => shape.test(low) && shape.test(high))
  return areAlike && low <= high ? startsBetween('', low, high) : undefined
}

/** ICD-10-CM's categories with a letter, each with those that it is printed between. */
const LETTERED = {
  C4A: ['C43', 'C44'],
  C7A: ['C75', 'C76'],
  C7B: ['C75', 'C76'],
  D3A: ['D36', 'D37'],
  M1A: ['M08', 'M10'],
  Z3A: ['Z36', 'Z37'],
}

/** Those that lie within a range, unless its `starts` have them already. */
export const letteredIn = ([from, to]: [string, string], starts: string[]): string[] =>
  Object.entries(LETTERED)
    .filter(([, [before, after]]) => from.slice(0, 3) <= before && after <= to)
    .map(([category]) => category)
    .filter((category) => !starts.some((start) => category.startsWith(start)))
