import { compareText, indices } from '../../base/arrays.ts'
import { type AncestorsOf, icdAncestors } from '../ancestors.ts'
import type { Scale } from './scales.ts'

export const SPECIAL_TOKENS = ['[PAD]', '[UNK]', '[CLS]', '[SEP]', '[MASK]']
export const UNK = SPECIAL_TOKENS.indexOf('[UNK]')
export const SEP = SPECIAL_TOKENS.indexOf('[SEP]')
export const MASK = SPECIAL_TOKENS.indexOf('[MASK]')
export const FIRST_CODE = SPECIAL_TOKENS.length

/** Numbers are places in `names`, nearest first. An ancestor's own list starts with itself. */
export type Ancestry = {
  names: string[]
  ofCodes: number[][]
  ofAncestors: number[][]
  /** How many of the patients pretrained on show a code under each, where that was counted. */
  patients?: number[]
}

export type Vocabulary = {
  /** The codes that have a token, most common first. */
  codes: string[]
  /** How many of the patients pretrained on show each, and how many those are in all. */
  patients: number[]
  population?: number
  /** Each code's place in `EVENT_KINDS`, where kinds have vectors of their own. */
  kinds?: number[]
  /** Only where vectors are composed from ancestors. */
  ancestry?: Ancestry
  /** Only a model that reads values and covariates has these. */
  scales?: Scale[]
}

/** The ids from here on stand for "an unknown code under this ancestor", in the order of `ancestry.names`. */
export const firstBorrowed = ({ codes }: Vocabulary): number => FIRST_CODE + codes.length

/** `training` has one entry for each patient. A number stands for that one of `names`, and is much quicker to count. */
export function buildVocabulary(
  training: Iterable<{ tokens: (string | number)[] }>,
  minPatients: number,
  names: string[] = [],
): Vocabulary {
  const all = [...names]
  const patients = all.map(() => 0)
  const lastPatient = all.map(() => 0)
  const places = new Map<string, number>()
  function placeOf(name: string): number {
    if (!places.has(name)) {
      places.set(name, all.push(name) - 1)
      patients.push(0)
      lastPatient.push(0)
    }
    return places.get(name)!
  }
  let patient = 0
  for (const { tokens } of training) {
    patient++
    for (const token of tokens) {
      const place = typeof token === 'number' ? token : placeOf(token)
      if (lastPatient[place] < patient) patients[place]++
      lastPatient[place] = patient
    }
  }
  const common = indices(all.length)
    .filter((place) => patients[place] >= minPatients && !SPECIAL_TOKENS.includes(all[place]))
    .toSorted((a, b) => patients[b] - patients[a] || compareText(all[a], all[b]))
  return { codes: common.map((place) => all[place]), patients: common.map((place) => patients[place]) }
}

/** Unchanged if no code has an ancestor. */
export function withAncestry(vocabulary: Vocabulary, ancestorsOf: AncestorsOf): Vocabulary {
  const lists = vocabulary.codes.map(ancestorsOf)
  const places = new Map<string, number>()
  for (const list of lists) for (const name of list) if (!places.has(name)) places.set(name, places.size)
  if (places.size === 0) return vocabulary
  const names = [...places.keys()]
  const known = (list: string[]): number[] =>
    list.filter((name, at) => places.has(name) && list.indexOf(name) === at).map((name) => places.get(name)!)
  const ofAncestors = names.map((name) => known([name, ...ancestorsOf(name.replace(/\*$/, ''))]))
  // A concept that is itself an ancestor shares that part with its descendants.
  const ofCodes = lists.map((list, place) => known([vocabulary.codes[place], ...list]))
  return { ...vocabulary, ancestry: { names, ofCodes, ofAncestors } }
}

/** A code without a token borrows its nearest known ancestor's, and is `[UNK]` only if it has none. */
export function tokenLookup(vocabulary: Vocabulary, ancestorsOf = icdAncestors): (token: string) => number {
  const ids = new Map([...SPECIAL_TOKENS, ...vocabulary.codes].map((token, id) => [token, id]))
  const borrowed = new Map(vocabulary.ancestry?.names.map((name, place) => [name, firstBorrowed(vocabulary) + place]))
  const standIn = (token: string): number =>
    [token, ...ancestorsOf(token)].flatMap((name) => borrowed.get(name) ?? [])[0] ?? UNK
  return (token) => ids.get(token) ?? (borrowed.size > 0 ? standIn(token) : UNK)
}
