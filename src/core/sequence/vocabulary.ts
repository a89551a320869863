import { compareText } from '../arrays.ts'
import type { FlatSequence } from './flatten.ts'

const SPECIAL_TOKENS = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]']
export const UNK = SPECIAL_TOKENS.indexOf('[UNK]')
export const MASK = SPECIAL_TOKENS.indexOf('[MASK]')
export const FIRST_CODE = SPECIAL_TOKENS.length

/** The codes that have a token, most common first, and how many training patients show each. */
export type Vocabulary = { codes: string[]; patients: number[] }

export function buildVocabulary(training: Iterable<FlatSequence>, minPatients: number): Vocabulary {
  const patients = new Map<string, number>()
  for (const { tokens } of training) {
    for (const token of new Set(tokens)) patients.set(token, (patients.get(token) ?? 0) + 1)
  }
  const entries = [...patients]
    .filter(([token, count]) => count >= minPatients && !SPECIAL_TOKENS.includes(token))
    .toSorted(([a, aCount], [b, bCount]) => bCount - aCount || compareText(a, b))
  return { codes: entries.map(([code]) => code), patients: entries.map(([, count]) => count) }
}

export function tokenLookup({ codes }: Vocabulary): (token: string) => number {
  const ids = new Map([...SPECIAL_TOKENS, ...codes].map((token, id) => [token, id]))
  return (token) => ids.get(token) ?? UNK
}
