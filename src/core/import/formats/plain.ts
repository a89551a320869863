// Espalier's own format: events.csv, with patients.csv and visits.csv if there are any.
import { knownSystem, splitCode, systemName } from '../../../shared/codes.ts'
import { EVENT_KINDS, type EventKind, type VisitKind } from '../../record.ts'
import type { Collector } from '../collector.ts'
import { type Format, table } from '../format.ts'
import { type TableSpec, findHeader, plainName } from '../header.ts'
import type { SourceFile } from '../sources.ts'
import { type Tables, filesNamed } from '../tables.ts'

const PATIENT = ['patient_id', 'patient', 'person_id', 'subject_id']
const VISIT = ['visit_id', 'encounter_id', 'visit']

const events = table({
  name: 'events',
  required: { patient: PATIENT, date: ['date', 'event_date'], code: ['code'] },
  optional: { system: ['system', 'code_system'], visit: VISIT, description: ['description'], kind: ['kind'] },
  dates: ['date'],
})

const patients = table({
  name: 'patients',
  required: { patient: PATIENT },
  optional: {
    birth: ['birth_date', 'date_of_birth', 'dob'],
    sex: ['sex', 'gender'],
    death: ['death_date', 'date_of_death', 'dod'],
    start: ['observation_start', 'observation_start_date'],
    end: ['observation_end', 'observation_end_date'],
  },
  dates: ['birth', 'death', 'start', 'end'],
})

const visits = table({
  name: 'visits',
  required: { patient: PATIENT, visit: VISIT, start: ['start', 'start_date'] },
  optional: { end: ['end', 'end_date'], kind: ['kind', 'visit_type'] },
  dates: ['start', 'end'],
})

const KINDS_BY_SYSTEM: Record<string, EventKind> = {
  ICD9PCS: 'procedure',
  ICD10PCS: 'procedure',
  CPT4: 'procedure',
  HCPCS: 'procedure',
  RXNORM: 'drug',
  NDC: 'drug',
  ATC: 'drug',
  LOINC: 'other',
}

/** A code of unknown kind counts as a diagnosis: that can only date it later, which shows a model nothing. */
function kindOf(stated: string, system: string): EventKind {
  return (
    (stated && EVENT_KINDS.find((kind) => kind === stated.toLowerCase())) || (KINDS_BY_SYSTEM[system] ?? 'diagnosis')
  )
}

const VISIT_KINDS: VisitKind[] = ['inpatient', 'emergency', 'outpatient']

/** A file with another name is taken by its columns, where those leave no doubt. */
async function locate(spec: TableSpec, files: SourceFile[]): Promise<SourceFile[]> {
  const others = files.filter(
    (file) => ![events, patients, visits].some(({ name }) => filesNamed([file], name).length > 0),
  )
  if (spec === events && files.length === 1) return others
  const fitting: SourceFile[] = []
  for (const file of others) {
    const [asEvents, asVisits, asPatients] = await Promise.all(
      [events, visits, patients].map((each: TableSpec) => findHeader(file, each)),
    )
    const describesPeople =
      asPatients.missing.length === 0 && (asPatients.places.birth ?? asPatients.places.death) !== undefined
    const found =
      asEvents.missing.length === 0 ? events : asVisits.missing.length === 0 ? visits : describesPeople && patients
    if (found === spec) fitting.push(file)
  }
  return fitting
}

async function read(tables: Tables, into: Collector): Promise<void> {
  into.admitsAnyone = !tables.has(patients)
  await tables.read(patients, (row) => {
    const person = {
      id: row.exact('patient'),
      birth: row.vitalDay('birth'),
      sex: into.sex(row.text('sex')),
      death: row.vitalDay('death'),
    }
    into.patient(row, person, { start: row.vitalDay('start'), end: row.vitalDay('end') })
  })

  await tables.read(visits, (row) => {
    const kind = VISIT_KINDS.find((known) => known === plainName(row.text('kind'))) ?? 'unknown'
    into.visit(row, {
      patient: row.exact('patient'),
      id: row.exact('visit'),
      start: row.day('start'),
      end: row.day('end'),
      kind,
    })
    if (kind === 'unknown' && row.text('kind')) into.note('unknownVisitKind')
  })

  const systems = new Map<string, string>()
  await tables.read(events, (row) => {
    let [spelling, code] = [row.text('system'), row.exact('code')]
    if (code.includes(':') && knownSystem(splitCode(code)[0])) [spelling, code] = splitCode(code)
    if (!systems.has(spelling)) systems.set(spelling, systemName(spelling))
    const system = systems.get(spelling)!
    into.event(row, {
      patient: row.exact('patient'),
      visit: row.exact('visit'),
      day: row.day('date'),
      system,
      code,
      kind: kindOf(row.text('kind'), system),
      title: row.text('description'),
    })
  })
}

export const plain: Format = {
  name: 'plain',
  recognises: async (files) => filesNamed(files, events.name).length > 0 || (await locate(events, files)).length > 0,
  tables: [patients, visits, events],
  essential: [events],
  visitTable: visits,
  locate,
  read,
  datesShifted: false,
  observationEnd: 'recorded',
  synthetic: false,
  unlistedVisits: 'byId',
}
