// Reads a list of codes as papers and spreadsheets print them, and says what it could not read.
import { listed } from '../../base/phrases.ts'
import {
  baseSystem,
  categoryOf,
  knownSystem,
  patternMatcher,
  patternProblem,
  splitCode,
  storedSpelling,
  withoutFiller,
} from '../../record/codes.ts'
import { icdBySpelling } from '../../record/icd.ts'
import type { CodeEntry } from '../../record/record.ts'
import { keysOf, patternOf, systemsIn } from './code-sets.ts'
import { type Mention, mentionsIn } from './printed/mentions.ts'
import { endsOf, letteredIn, startsIn } from './printed/ranges.ts'

/** `exceptions` are the patterns that the list leaves out. `ignored` is the text that was taken for titles and headings. */
export type PastedCodes = {
  patterns: string[]
  exceptions: string[]
  unclear: { text: string; reason: string }[]
  ignored: string[]
}

/** An ICD code stands for its whole branch. A lower-case x is a wildcard, and an upper-case one only at the end. */
function patternIn(system: string, written: string, codes: CodeEntry[]): string {
  const plain = `${system}:${written.replace(/%$/, '*')}`
  if (!categoryOf(storedSpelling(plain))) return plain
  const matches = (pattern: string): number => keysOf(pattern, codes).length
  const isExact = matches(plain) > 0 && withoutFiller(written) === written
  const wild = isExact ? plain : plain.replace(/\.?[x-]+$/i, '*').replace(/(?<=\.\d*)x(?=\d$)/g, '?')
  const isBranch = !wild.endsWith('*') && matches(`${wild}*`) > matches(wild)
  return patternOf(storedSpelling(isBranch ? `${wild}*` : wild))
}

/** A dot tells an ICD-9 diagnosis (428.0) from a procedure (42.80), and its E878.1 from ICD-10's E87.81. */
function fitsDot(system: string, written: string): boolean {
  if (/^E\d\d([.*%]|$)/i.test(written)) return system !== 'ICD9CM'
  if (/^E\d{3}\./i.test(written)) return system !== 'ICD10CM'
  const before = /^\d+(?=\.)/.exec(written)?.[0].length
  return before === undefined || ({ ICD9CM: 3, ICD9PCS: 2, ICD10PCS: 0 }[system] ?? before) === before
}

/** The edition of ICD whose diagnoses are spelt so. Only A and B ever take the third place in ICD-10. */
function editionOf(written: string): string | undefined {
  const code = written.replace(/\.?[x*%-]+$/i, '').replace(/[?x]/g, '0')
  if (/^E\d{3}\./i.test(written)) return 'ICD9CM'
  if (/^E\d\d([.*%]|$)/i.test(written)) return 'ICD10CM'
  return /^[a-z]\d[c-z]/i.test(code) ? undefined : icdBySpelling(code)
}

/** Whether a system that the list names can be this code's. A heading may well be followed by codes of another. */
function canHold(system: string, written: string): boolean {
  if (system === 'ICD9CM' || baseSystem(system) === 'ICD10CM')
    return fitsDot(baseSystem(system), written) && ['either', baseSystem(system)].includes(editionOf(written) ?? '')
  if (system === 'ICD9PCS') return /^\d/.test(written) && fitsDot(system, written)
  if (system === 'ICD10PCS') return !written.includes('.')
  return !['SNOMED', 'RXNORM', 'NDC', 'LOINC', 'OMOP', 'CPT4'].includes(system) || /^\d[^.]*$/.test(written)
}

/** "ICD-10" is whichever edition of it the extract has. */
function asInExtract(system: string, codes: CodeEntry[]): string[] {
  const editions = [...systemsIn(codes)].filter((each) => baseSystem(each) === baseSystem(system))
  return systemsIn(codes).has(system) || editions.length === 0 ? [system] : editions
}

/** A code or a range. `first` is spelt as its codes are. */
type Item = { first: string; isRange: boolean; patternsIn: (system: string) => string[] }

/** A string says why it cannot be read. */
function itemOf({ text, system: stated }: Mention, codes: CodeEntry[]): Item | string {
  if (patternProblem(`LOCAL:${text.replace(/%$/, '*')}`) && !endsOf(text))
    return '"*" may only end a code. Use "?" for one character.'
  const single = { first: text, isRange: false, patternsIn: (system: string) => [patternIn(system, text, codes)] }
  const isOwnCode = [...systemsIn(codes)].some((system) => keysOf(`${system}:${text}`, codes).length > 0)
  // LOINC and NDC have hyphens of their own.
  if (
    !/-[\w.]/.test(text) ||
    isOwnCode ||
    ['LOINC', 'NDC', 'LOCAL'].includes(stated ?? '') ||
    /^\d{4,}-(\d$|.*-)/.test(text)
  )
    return single
  const ends = endsOf(text)
  const starts = ends && startsIn(ends)
  if (!starts)
    return 'This range cannot be read. Write its first and last code in full, the lower first, as in I60-I64.'
  const patternsIn = (system: string): string[] =>
    [...starts, ...(system === 'ICD10CM' ? letteredIn(ends, starts) : [])].map((start) =>
      patternOf(`${system}:${start}${system.startsWith('ICD') || start.length < ends[0].length ? '*' : ''}`),
    )
  return { first: ends[0], isRange: true, patternsIn }
}

/** Those that the item may belong to: the one that is stated, else those of the extract that have it, else by its spelling. */
function systemsOf(
  { first, isRange, patternsIn }: Item,
  { system, isQualified }: Mention,
  chosen: string | undefined,
  codes: CodeEntry[],
): string[] {
  if (system && (isQualified || canHold(system, first))) return asInExtract(system, codes)
  if (system === 'ICD9CM' && /^\d\d\./.test(first)) return ['ICD9PCS']
  if (chosen && canHold(chosen, first)) return [chosen]
  const edition = editionOf(first)
  // Three digits are a category of diagnoses, unless they are a whole procedure's code without its dot.
  if (
    /^\d{3}$/.test(first) &&
    (isRange || keysOf(`ICD9PCS:${first}`, codes).length === 0) &&
    systemsIn(codes).has('ICD9CM')
  )
    return ['ICD9CM']
  const present = [...systemsIn(codes)].filter(
    (each) =>
      fitsDot(baseSystem(each), first) &&
      (!isRange || canHold(each, first)) &&
      patternsIn(each).some((pattern) => keysOf(pattern, codes).length > 0),
  )
  // ICD-10-PCS has codes that begin as diagnoses do, such as B20 and C03.
  if (
    edition === 'ICD10CM' &&
    first.length < 7 &&
    present.every((each) => each === 'ICD10PCS' || baseSystem(each) === edition)
  )
    return asInExtract(edition, codes)
  if (present.length > 0) return present
  if (/^\d\d\./.test(first)) return ['ICD9CM', 'ICD9PCS']
  return edition && edition !== 'either' ? asInExtract(edition, codes) : []
}

const COULD_BE = 'It could be'

function patternsOf(mention: Mention, chosen: string | undefined, codes: CodeEntry[]): string[] | string {
  const item = mention.doubt ?? itemOf(mention, codes)
  if (typeof item === 'string') return item
  const systems = systemsOf(item, mention, chosen, codes)
  if (systems.length === 0) return 'This extract has no such code. Choose the system.'
  if (new Set(systems.map(baseSystem)).size > 1)
    return `${COULD_BE} ${listed(systems, 'disjunction')}. Choose the system.`
  const [system] = systems
  if (!systemsIn(codes).has(system) && !knownSystem(system))
    return `The list gives it as a code of ${system}, which this extract does not have.`
  return systems.flatMap(item.patternsIn)
}

const UNCLEAR_EXCEPTION =
  'It follows a word such as "except", but no code before it takes it in. To leave out patients who have it, add a criterion.'

const isInside = (pattern: string, others: string[]): boolean =>
  others.some((other) => other !== pattern && patternMatcher(other).test(storedSpelling(pattern).replace(/\*$/, '')))

/** The system of the readable ones among some codes, if they have only one. */
function sharedSystem(all: (string[] | string)[]): string | undefined {
  const systems = new Set(all.flatMap((read) => (typeof read === 'string' ? [] : splitCode(read[0])[0])))
  return systems.size === 1 ? [...systems][0] : undefined
}

/** A code that could be of two systems is of that of the codes beside it, or of the whole list. */
function readings(
  mentions: Mention[],
  chosen: string | undefined,
  codes: CodeEntry[],
): Map<Mention, string[] | string> {
  const read = new Map(mentions.map((mention) => [mention, patternsOf(mention, chosen, codes)]))
  const ofList = sharedSystem([...read.values()])
  for (const run of Map.groupBy(mentions, (mention) => mention.run).values()) {
    const system = sharedSystem(run.map((mention) => read.get(mention)!)) ?? ofList
    for (const mention of run) {
      const doubt = read.get(mention)!
      if (system && typeof doubt === 'string' && doubt.startsWith(COULD_BE) && doubt.includes(system))
        read.set(mention, patternsOf(mention, system, codes))
    }
  }
  return read
}

/** `chosenSystem` is for the codes whose system the list does not state. */
export function readPastedCodes(text: string, codes: CodeEntry[], chosenSystem?: string): PastedCodes {
  const { mentions, titles } = mentionsIn(text, systemsIn(codes))
  const all = readings(mentions, chosenSystem, codes)
  const patterns = new Set<string>()
  const exceptions = new Set<string>()
  const unclear = new Map<string, string>()
  for (const line of Map.groupBy(mentions, (mention) => mention.line).values()) {
    const taken: string[] = []
    for (const mention of line) {
      const read = all.get(mention)!
      if (typeof read === 'string') unclear.set(mention.text, read)
      else if (mention.exception === 'surely' || (mention.exception && read.every((each) => isInside(each, taken))))
        for (const pattern of read) exceptions.add(pattern)
      else if (mention.exception === 'presumably') unclear.set(mention.text, UNCLEAR_EXCEPTION)
      else taken.push(...read)
    }
    for (const pattern of taken) patterns.add(pattern)
  }
  return {
    patterns: [...patterns],
    exceptions: [...exceptions],
    unclear: [...unclear].map(([written, reason]) => ({ text: written, reason })),
    ignored: [...new Set(titles)],
  }
}
