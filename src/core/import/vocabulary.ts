// The words that sources use for kinds of event and visit, and for yes and no.
import type { EventKind } from '../../shared/extract.ts'
import type { VisitKind } from '../record.ts'
import { plainName } from './files/header.ts'

const KINDS_BY_SYSTEM: Record<string, EventKind> = {
  ICD9PCS: 'procedure',
  ICD10PCS: 'procedure',
  CPT4: 'procedure',
  HCPCS: 'procedure',
  RXNORM: 'drug',
  NDC: 'drug',
  ATC: 'drug',
  CVX: 'drug',
  LOINC: 'measurement',
}

/** A code of unknown kind counts as a diagnosis: that can only date it later, which shows a model nothing. */
export const kindOfSystem = (system: string): EventKind => KINDS_BY_SYSTEM[system] ?? 'diagnosis'

const VISIT_KINDS: [VisitKind, RegExp][] = [
  ['inpatient', /^(inpatient.*|i|ip|imp|admission|hospitali[sz]ation)$/],
  ['emergency', /^(emergency(room|department|visit)?|e|ed|er|emer|ae)$/],
  ['outpatient', /^(outpatient.*|o|op|amb|ambulatory|clinic|office(visit)?)$/],
]

export const visitKindOf = (text: string): VisitKind =>
  VISIT_KINDS.find(([, words]) => words.test(plainName(text)))?.[0] ?? 'unknown'

/** Undefined for an empty cell. */
export const isPlanned = (text: string): boolean | undefined =>
  text ? /^(y|yes|t|true|1|elective|planned|scheduled)$/i.test(text) : undefined

export const isPrincipal = (text: string): boolean => /^(y|yes|t|true|0*1(\.0)?|p|principal|primary)$/i.test(text)

/** A version column says only 9 or 10, for procedures as for diagnoses. */
export const systemFor = (kind: EventKind, system: string): string =>
  kind === 'procedure' ? system.replace(/^(ICD\d+)CM$/, '$1PCS') : system

export const listsDeaths = (fileName: string): boolean => /death|deceased|mortality/i.test(fileName)
