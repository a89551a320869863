// Finds an extract's codes by title or by spelling, for the code picker.
import { displayCode, patternProblem, splitCode } from '../../shared/codes.ts'
import type { CodeMatch } from '../../shared/previews.ts'
import type { CodeEntry } from '../record.ts'
import { resolvePatterns } from './code-sets.ts'

const MOST_MATCHES = 40
const MOST_FAMILIES = 3

const patternOf = (code: string): string => `${splitCode(code)[0]}:${displayCode(code)}`

export function describePattern(pattern: string, codes: CodeEntry[]): CodeMatch {
  const { has } = resolvePatterns([pattern], codes)
  const matched = codes.filter((_, key) => has[key]).toSorted((a, b) => b.patients - a.patients)
  const patients = matched.length <= 1 ? (matched[0]?.patients ?? 0) : undefined
  return { pattern, title: matched[0]?.title ?? '', codes: matched.length, patients }
}

/** An ICD code's category: its first three characters, or four for ICD-9's E codes and two for its procedures. */
function familyOf(code: string): string[] {
  const [system] = splitCode(code)
  return ['ICD10CM', 'ICD9CM', 'ICD9PCS'].includes(system) ? [`${system}:${displayCode(code).split('.')[0]}*`] : []
}

/** Families of the most common matches come first, then single codes, most common first. */
export function searchCodes(query: string, codes: CodeEntry[]): CodeMatch[] {
  const typed = query.trim()
  const isPattern = patternProblem(typed) === undefined
  const inPattern = isPattern ? resolvePatterns([typed.endsWith('*') ? typed : `${typed}*`], codes).has : undefined
  const words = typed.toLowerCase().split(/\s+/)
  const spelling = `:${typed.toLowerCase().replace(/[.*]/g, '')}`

  const found = codes
    .filter(({ code, title, patients }, key) => {
      if (patients === 0) return false
      const lowerTitle = title.toLowerCase()
      return (
        inPattern?.[key] || code.toLowerCase().includes(spelling) || words.every((word) => lowerTitle.includes(word))
      )
    })
    .toSorted((a, b) => b.patients - a.patients)
    .slice(0, MOST_MATCHES)

  const families = typed ? [...new Set(found.flatMap(({ code }) => familyOf(code)))].slice(0, MOST_FAMILIES) : []
  const asTyped = isPattern && /[*?]/.test(typed) && !families.includes(typed) ? [typed] : []
  return [
    ...asTyped.map((pattern) => describePattern(pattern, codes)),
    ...families.map((family) => describePattern(family, codes)).filter((family) => family.codes > 1),
    ...found.map(({ code, title, patients }) => ({ pattern: patternOf(code), title, patients, codes: 1 })),
  ]
}
