// A code is `SYSTEM:code`. This file holds its one spelling, and the patterns that select codes.

const SYSTEM_SPELLINGS: [system: string, spelling: RegExp][] = [
  ['ICD9PCS', /^ICD0?9(CM)?(PCS|PROC(EDURES?)?|PR|SG|VOL3)$/],
  ['ICD9CM', /^((HTTPS?HL7ORGFHIRSID)?ICD0?9(CM)?(DX|DIAG(NOSIS)?)?|0?9)$/],
  ['ICD10PCS', /^(ICD10(PCS|PROC(EDURES?)?)|HTTPS?WWWCMSGOVMEDICARECODINGICD10)$/],
  ['ICD10CM', /^((HTTPS?HL7ORGFHIRSID)?ICD10(CM)?(DX|DIAG(NOSIS)?)?|10)$/],
  ['SNOMED', /^(SNOMED(CT)?|SCT|HTTPS?SNOMEDINFOSCT)$/],
  ['RXNORM', /^(HTTPS?WWWNLMNIHGOVRESEARCHUMLS)?RXNORM$/],
  ['NDC', /^(HTTPS?HL7ORGFHIRSID)?NDC$/],
  ['LOINC', /^(LOINC|HTTPS?LOINCORG)$/],
  ['CPT4', /^(CPT4?|HTTPS?WWWAMAASSNORGGOCPT)$/],
  ['HCPCS', /^HCPCS$/],
  ['CVX', /^(HTTPS?HL7ORGFHIRSID)?CVX$/],
  ['OMOP', /^OMOP$/],
  ['LOCAL', /^LOCAL$/],
]

const squeezed = (spelling: string): string =>
  spelling
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, '')

export function knownSystem(spelling: string): string | undefined {
  const letters = squeezed(spelling)
  return SYSTEM_SPELLINGS.find(([, pattern]) => pattern.test(letters))?.[0]
}

/** `icd-10-cm` becomes `ICD10CM`. A system that we do not know keeps its own letters and digits. */
export const systemName = (spelling: string): string => knownSystem(spelling) ?? (squeezed(spelling) || 'LOCAL')

const isIcd = (system: string): boolean => system.startsWith('ICD')

export function codeFrom(system: string, value: string): string {
  return `${system}:${isIcd(system) ? value.toUpperCase().replace(/[.\s]/g, '') : value}`
}

export function splitCode(code: string): [system: string, value: string] {
  const colon = code.indexOf(':')
  return [code.slice(0, colon), code.slice(colon + 1)]
}

/** Whether a cell is a whole code such as `ICD10CM:I10`, and not a local one that happens to hold a colon. */
export const namesItsSystem = (cell: string): boolean =>
  cell.includes(':') && /^\D/.test(cell) && knownSystem(splitCode(cell)[0]) !== undefined

function dotPlace(system: string, value: string): number | undefined {
  const dots: Record<string, number> = { ICD10CM: 3, ICD9CM: value.startsWith('E') ? 4 : 3, ICD9PCS: 2 }
  return dots[system]
}

/** The code without its system, with the dot that clinicians expect. */
export function displayCode(code: string): string {
  if (!code.includes(':')) return code
  const [system, value] = splitCode(code)
  const dot = dotPlace(system, value) ?? Infinity
  const needsDot = value.replace(/\*$/, '').length > dot && !value.includes('.')
  return needsDot ? `${value.slice(0, dot)}.${value.slice(dot)}` : value
}

export function patternProblem(pattern: string): string | undefined {
  if (!/^[^:*?]+:.+$/.test(pattern.trim())) return `write it as SYSTEM:code, such as "ICD10CM:E11*", not "${pattern}"`
  if (pattern.trim().slice(0, -1).includes('*')) return `"*" may only end a pattern; use "?" for one character`
  return undefined
}

/** A pattern as codes are stored. */
export function storedSpelling(pattern: string): string {
  const [system, value] = splitCode(pattern.trim())
  return codeFrom(systemName(system), value.trim())
}

/** An ICD code's category: its first three characters, or four for ICD-9's E codes and two for its procedures. */
export function categoryOf(code: string): string | undefined {
  const [system, value] = splitCode(code)
  const length = system === 'ICD10PCS' ? 3 : dotPlace(system, value)
  return length === undefined ? undefined : `${system}:${value.slice(0, length)}`
}

/** `?` stands for one character and a final `*` for any ending. Letter case and an ICD code's dot do not matter. */
export function patternMatcher(pattern: string): RegExp {
  const escaped = storedSpelling(pattern).replace(/[.+^${}()|[\]\\]/g, '\\$&')
  return new RegExp(`^${escaped.replaceAll('?', '.').replace(/\*$/, '.*')}$`, 'is')
}
