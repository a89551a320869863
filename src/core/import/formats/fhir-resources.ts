// The parts of FHIR R4 resources that are read, and how to get them out of a file. Any field may be absent.
import { knownSystem, systemName } from '../../../shared/codes.ts'
import { parseJson, readDocuments } from '../files/json.ts'
import type { SourceFile } from '../files/source-file.ts'

type Coding = { system?: string; code?: string; display?: string }
export type Concept = { coding?: Coding[]; text?: string }
export type Reference = { reference?: string }
type Period = { start?: string; end?: string }
type Extension = { url?: string; valueString?: string; valueCoding?: Coding; extension?: Extension[] }

export type Resource = {
  resourceType?: string
  id?: string
  identifier?: { system?: string }[]
  entry?: { fullUrl?: string; resource?: Resource }[]
  contained?: Resource[]
  status?: string
  subject?: Reference
  patient?: Reference
  encounter?: Reference
  context?: Reference
  code?: Concept
  // Patient
  birthDate?: string
  gender?: string
  extension?: Extension[]
  deceasedDateTime?: string
  deceasedBoolean?: boolean
  // Encounter
  class?: Coding
  period?: Period
  priority?: Concept
  partOf?: Reference
  diagnosis?: { condition?: Reference; rank?: number }[]
  // Events
  verificationStatus?: Concept
  doNotPerform?: boolean
  recordedDate?: string
  onsetDateTime?: string
  onsetPeriod?: Period
  performedDateTime?: string
  performedPeriod?: Period
  effectiveDateTime?: string
  effectivePeriod?: Period
  occurrenceDateTime?: string
  authoredOn?: string
  whenHandedOver?: string
  medicationCodeableConcept?: Concept
  medicationReference?: Reference
  vaccineCode?: Concept
}

/** `line` is the resource's line, or in a bundle its entry's number. `idOf` gives the id that a reference means. */
export type Found = { resource: Resource; line: number; idOf: (reference?: Reference) => string }

/** `Patient/1`, a full address with or without a version, and `urn:uuid:1` all mean 1. */
const bareId = (reference: unknown): string =>
  String(reference ?? '')
    .replace(/\/_history\/.*$/, '')
    .replace(/^(.*\/|urn:uuid:)/, '')

const plainId: Found['idOf'] = (reference) => bareId(reference?.reference)

export const listOf = <T>(value: T[] | undefined): T[] =>
  Array.isArray(value) ? value.filter((item) => item !== null) : []

/** `mayMatter` sees a document's text, and can spare it from being parsed. */
export async function readResources(
  file: SourceFile,
  mayMatter: (json: string) => boolean,
  onResource: (found: Found) => void,
  onBytes: (count: number) => void,
): Promise<void> {
  const unpack = (resource: Resource, line: number): void => {
    if (resource.resourceType !== 'Bundle') return onResource({ resource, line, idOf: plainId })
    const entries = listOf(resource.entry).map(({ fullUrl, resource: inner }) => ({
      fullUrl,
      inner: { id: bareId(fullUrl), ...inner },
    }))
    const ids = new Map(entries.flatMap(({ fullUrl, inner }) => (fullUrl ? [[fullUrl, String(inner.id)]] : [])))
    const idOf: Found['idOf'] = (reference) => ids.get(reference?.reference ?? '') ?? plainId(reference)
    entries.forEach(({ inner }, at) =>
      inner.resourceType === 'Bundle' ? unpack(inner, at + 1) : onResource({ resource: inner, line: at + 1, idOf }),
    )
  }
  const onDocument = (json: string, line: number): void => {
    if (!mayMatter(json)) return
    const documents = [parseJson(json, file, line)].flat()
    documents.forEach((document, at) => unpack({ ...(document as Resource) }, line + at))
  }
  await readDocuments(file, onDocument, onBytes)
}

export type Code = { system: string; code: string; title: string }

function systemOf(uri: string): string | undefined {
  const [, type, version] = /mimic-(diagnosis|procedure)-icd(9|10)$/.exec(uri) ?? []
  if (type) return `ICD${version}${type === 'diagnosis' ? 'CM' : 'PCS'}`
  return uri.endsWith('mimic-medication-ndc') ? 'NDC' : knownSystem(uri)
}

const systems = new Map<string, { system: string; rank: number }>()

/** ICD comes first, since studies are written in it; then any other known system; then one named after its address. */
function rankedSystem(uri: string): { system: string; rank: number } {
  if (!systems.has(uri)) {
    const known = systemOf(uri)
    systems.set(uri, {
      system: known ?? systemName(uri.split('/').at(-1)!),
      rank: !known ? 2 : known.startsWith('ICD') ? 0 : 1,
    })
  }
  return systems.get(uri)!
}

/** Free text alone is no code: it could hold anything, a name included. */
export function codeOf(concept: Concept | undefined): Code | undefined {
  const codings = listOf(concept?.coding).filter(({ code }) => code)
  const [best] = codings
    .map((coding) => ({ ...coding, ...rankedSystem(String(coding.system ?? '')) }))
    .toSorted((a, b) => a.rank - b.rank)
  return best && { system: best.system, code: String(best.code).trim(), title: String(best.display ?? '') }
}
