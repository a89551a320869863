import { patternMatcher } from '../../shared/codes.ts'
import type { CodeEntry } from '../record.ts'

/** `has[code]` is 1 for each of the extract's codes that a pattern matches. */
export type CodeSet = { has: Uint8Array; unmatched: string[] }

export function resolvePatterns(patterns: string[], codes: CodeEntry[]): CodeSet {
  const has = new Uint8Array(codes.length)
  const unmatched = patterns.filter((pattern) => {
    const matcher = patternMatcher(pattern)
    let matches = 0
    codes.forEach(({ code, patients }, key) => {
      if (patients === 0 || !matcher.test(code)) return
      has[key] = 1
      matches++
    })
    return matches === 0
  })
  return { has, unmatched }
}
