// FHIR R4, as bulk NDJSON or as bundles. Resources refer to each other in any order, so the files are read twice.
import type { Day } from '../../../shared/days.ts'
import type { EventKind } from '../../../shared/extract.ts'
import type { VisitKind } from '../../record.ts'
import type { Collector } from '../collector.ts'
import { readings } from '../dates.ts'
import type { SourceFile } from '../files/source-file.ts'
import { firstText } from '../files/text.ts'
import { type Format, MIMIC_IV_TRAITS, type Traits } from '../format.ts'
import type { Place } from '../ledger.ts'
import { SkipRow } from '../row.ts'
import type { Tables } from '../tables.ts'
import { type Code, type Found, type Resource, codeOf, listOf, readResources } from './fhir-resources.ts'

const EVENT_TYPES: Record<string, EventKind> = {
  Condition: 'diagnosis',
  Procedure: 'procedure',
  MedicationRequest: 'drug',
  MedicationAdministration: 'drug',
  MedicationDispense: 'drug',
  MedicationStatement: 'drug',
  Immunization: 'drug',
  Observation: 'measurement',
}

const VISIT_KINDS: Record<string, VisitKind> = {
  IMP: 'inpatient',
  ACUTE: 'inpatient',
  NONAC: 'inpatient',
  SS: 'inpatient',
  OBSENC: 'inpatient',
  EMER: 'emergency',
  AMB: 'outpatient',
  HH: 'outpatient',
  VR: 'outpatient',
}

const PLANNED: Record<string, boolean> = { EL: true, EM: false, UR: false }
const DID_NOT_HAPPEN = new Set([
  'entered-in-error',
  'refuted',
  'not-done',
  'not-taken',
  'cancelled',
  'planned',
  'draft',
])
const DEEPEST_NESTING = 10

const hasIdentifier = ({ identifier }: Resource, system: RegExp): boolean =>
  listOf(identifier).some((each) => system.test(String(each.system)))

/** The first of these that gives a whole day. FHIR also allows a year or a month alone. */
function firstDay(...texts: (string | undefined)[]): Day | null {
  return texts.map((text) => (text ? readings(String(text)).any : undefined)).find((day) => day !== undefined) ?? null
}

/** When a condition was recorded comes before its onset, which may be dated back to a time when nobody knew of it. */
const eventDay = (event: Resource): Day | null =>
  firstDay(
    event.recordedDate,
    event.onsetDateTime ?? event.onsetPeriod?.start,
    event.performedDateTime ?? event.performedPeriod?.start,
    event.effectiveDateTime ?? event.effectivePeriod?.start,
    event.authoredOn ?? event.whenHandedOver ?? event.occurrenceDateTime,
  )

class FhirReader {
  readonly traits: Traits = { observationEnd: 'recorded', deathSource: 'Patient.deceasedDateTime' }
  private readonly into: Collector
  private readonly encounters = new Set<string>()
  private readonly parents = new Map<string, string>()
  private readonly principalConditions = new Set<string>()
  private readonly medications = new Map<string, Code | undefined>()

  constructor(into: Collector) {
    this.into = into
  }

  readPatient(place: Place, patient: Resource): void {
    const vitalDay = (text: string | undefined, field: string): Day | null => {
      const day = text ? firstDay(text, `${text}-01`, `${text}-01-01`) : null
      if (text && day === null)
        throw this.into.ledger.refusal(place, `${field} is not a date. Correct it, and import again.`)
      return day
    }
    const [birth, death] = [
      vitalDay(patient.birthDate, 'birthDate'),
      vitalDay(patient.deceasedDateTime, 'deceasedDateTime'),
    ]
    this.into.patient(place, String(patient.id ?? ''), {
      birth,
      sex: this.into.sex(String(patient.gender ?? '')),
      death,
    })
    for (const { url, extension } of listOf(patient.extension)) {
      const column = /us-core-(race|ethnicity)$/.exec(String(url))?.[1]
      const category = listOf(extension).find((part) => part.url === 'ombCategory')?.valueCoding
      if (column) this.into.group(place, String(patient.id), column, String(category?.display ?? category?.code ?? ''))
    }
    if (death !== null && firstDay(patient.deceasedDateTime) === null) this.into.ledger.note('roughDeath')
    if (patient.deceasedBoolean) this.into.ledger.note('undatedDeath')
    if (hasIdentifier(patient, /synthea/)) Object.assign(this.traits, { observationEnd: 'extractEnd', synthetic: true })
    if (hasIdentifier(patient, /mimic/)) Object.assign(this.traits, MIMIC_IV_TRAITS)
  }

  /** What other resources refer to. */
  remember({ resource, idOf }: Found): void {
    if (resource.resourceType === 'Medication') this.medications.set(String(resource.id), codeOf(resource.code))
    if (resource.resourceType !== 'Encounter') return
    this.encounters.add(String(resource.id))
    if (idOf(resource.partOf)) this.parents.set(String(resource.id), idOf(resource.partOf))
    for (const { rank, condition } of listOf(resource.diagnosis))
      if (rank === 1) this.principalConditions.add(idOf(condition))
  }

  readOther(place: Place, found: Found): void {
    const { resourceType: type = '', status, verificationStatus, doNotPerform } = found.resource
    if (type === 'Medication') return
    if (type !== 'Encounter' && !Object.hasOwn(EVENT_TYPES, type)) throw new SkipRow('notAnEvent')
    const states = [status, ...listOf(verificationStatus?.coding).map(({ code }) => code)]
    if (doNotPerform || states.some((state) => DID_NOT_HAPPEN.has(String(state)))) throw new SkipRow('didNotHappen')
    if (type === 'Encounter') this.readEncounter(place, found)
    else this.readEvent(place, found, EVENT_TYPES[type])
  }

  /** An emergency visit or an intensive care stay within an admission belongs to that admission. */
  private outermost(encounter: string): string {
    let id = encounter
    for (let depth = 0; this.encounters.has(this.parents.get(id)!) && depth < DEEPEST_NESTING; depth++)
      id = this.parents.get(id)!
    return id
  }

  private readEncounter(place: Place, { resource, idOf }: Found): void {
    const id = String(resource.id ?? '')
    if (this.outermost(id) !== id) throw new SkipRow('nestedVisit')
    // MIMIC's admissions take their class from how the patient came in, and show what they are only by identifier.
    const kind = hasIdentifier(resource, /mimic.*encounter-hosp$/)
      ? 'inpatient'
      : (VISIT_KINDS[String(resource.class?.code)] ?? 'unknown')
    const [start, end] = [firstDay(resource.period?.start), firstDay(resource.period?.end)]
    this.into.visit(place, {
      patient: idOf(resource.subject),
      id,
      start,
      end,
      kind,
      planned: PLANNED[codeOf(resource.priority)?.code ?? ''],
    })
    if (kind === 'unknown') this.into.ledger.note('unknownVisitKind')
  }

  private readEvent(place: Place, { resource, idOf }: Found, kind: EventKind): void {
    const medication = idOf(resource.medicationReference)
    const contained = listOf(resource.contained).find(({ id }) => `#${id}` === medication)
    const coded =
      codeOf(resource.code ?? resource.medicationCodeableConcept ?? resource.vaccineCode ?? contained?.code) ??
      this.medications.get(medication)
    const event = {
      patient: idOf(resource.subject ?? resource.patient),
      visit: this.outermost(idOf(resource.encounter ?? resource.context)),
      day: eventDay(resource),
      kind,
      principal: this.principalConditions.has(String(resource.id)),
    }
    this.into.admit(place, event)
    if (!coded) throw new SkipRow('noCode')
    this.into.event(place, event, coded.system, coded.code, coded.title)
  }
}

async function read(tables: Tables, into: Collector, documents: SourceFile[]): Promise<Traits> {
  const reader = new FhirReader(into)
  const numbers = documents.map((file) => tables.open(file))
  const pass = async (
    share: number,
    mayMatter: (json: string) => boolean,
    take: (place: Place, found: Found) => void,
  ): Promise<void> => {
    for (const [at, file] of documents.entries()) {
      const onResource = (found: Found): void => take({ file: numbers[at], line: found.line }, found)
      await readResources(file, mayMatter, onResource, (bytes) => tables.onBytes(share * bytes))
    }
  }

  await pass(
    1 / 3,
    (json) => /"(Patient|Medication|Encounter)"/.test(json),
    (place, found) => {
      if (found.resource.resourceType === 'Patient')
        tables.account(place, () => reader.readPatient(place, found.resource))
      else reader.remember(found)
    },
  )
  into.admitsAnyone = into.people.count === 0
  await pass(
    2 / 3,
    () => true,
    (place, found) => {
      if (found.resource.resourceType !== 'Patient') tables.account(place, () => reader.readOther(place, found))
    },
  )
  return reader.traits
}

const holdsResources = async (file: SourceFile): Promise<boolean> =>
  file.type === 'json' && (await firstText(file)).includes('"resourceType"')

async function documentsAmong(files: SourceFile[], most = Infinity): Promise<SourceFile[]> {
  const found: SourceFile[] = []
  for (const file of files) if (found.length < most && (await holdsResources(file))) found.push(file)
  return found
}

export const fhir: Format = {
  name: 'fhir',
  recognises: async (files) => (await documentsAmong(files, 1)).length > 0,
  tables: [],
  essential: [],
  documents: documentsAmong,
  // Observations are most of an export, and would crowd everything else out of a sequence.
  kinds: ['diagnosis', 'procedure', 'drug'],
  read,
  unlistedVisits: 'byDay',
}
