// Espalier's own format: events.csv, with patients.csv and visits.csv if there are any.
import { namesItsSystem, splitCode, systemName } from '../../../shared/codes.ts'
import { EVENT_KINDS, type EventKind } from '../../../shared/extract.ts'
import type { Collector } from '../collector.ts'
import { type Header, type TableSpec, filesFitting, findHeader, fits } from '../files/header.ts'
import type { SourceFile } from '../files/source-file.ts'
import { filesNamed } from '../files/sources.ts'
import { type Format, type Traits, table } from '../format.ts'
import type { Tables } from '../tables.ts'
import { isPlanned, isPrincipal, kindOfSystem, listsDeaths, systemFor, visitKindOf } from '../vocabulary.ts'

const PATIENT = ['patient_id', 'patient', 'person_id', 'subject_id']
const DEATH = ['death_date', 'date_of_death', 'dod', 'death_dt']
const VISIT = ['visit_id', 'encounter_id', 'visit']

const events = table({
  name: 'events',
  required: { patient: PATIENT, date: ['date', 'event_date'], code: ['code'] },
  optional: {
    system: ['system', 'code_system', 'coding_system', 'icd_version', 'vocabulary'],
    visit: VISIT,
    description: ['description'],
    kind: ['kind'],
    principal: ['principal'],
  },
  dates: ['date'],
  namesUnread: true,
})

const patients = table({
  name: 'patients',
  required: { patient: PATIENT },
  optional: {
    birth: ['birth_date', 'date_of_birth', 'dob', 'birth_dt', 'birth_year', 'year_of_birth'],
    sex: ['sex', 'gender'],
    death: DEATH,
    start: ['observation_start', 'observation_start_date'],
    end: ['observation_end', 'observation_end_date'],
  },
  dates: ['birth', 'death', 'start', 'end'],
  isWide: true,
})

const visits = table({
  name: 'visits',
  required: { patient: PATIENT, visit: VISIT, start: ['start', 'start_date', 'admit_date'] },
  optional: {
    end: ['end', 'end_date', 'discharge_date'],
    kind: ['kind', 'visit_type', 'visit_kind', 'type', 'class'],
    planned: ['planned'],
  },
  dates: ['start', 'end'],
  namesUnread: true,
})

/** It adds to the patients, and never decides who they are: that would drop every survivor. */
const deaths = table({ name: 'deaths', required: { patient: PATIENT, death: [...DEATH, 'date'] }, dates: ['death'] })

const TABLES: TableSpec[] = [patients, deaths, visits, events]

async function tableOf(file: SourceFile): Promise<TableSpec | undefined> {
  if (await fits(file, events)) return events
  if (await fits(file, visits)) return visits
  const { missing, places } = await findHeader(file, patients)
  if (missing.length > 0) return undefined
  if (places.death !== undefined && (listsDeaths(file.name) || (places.birth ?? places.sex) === undefined))
    return deaths
  return places.birth === undefined ? undefined : patients
}

/** A file with another name is taken by its columns, where those leave no doubt. */
async function locate(spec: TableSpec, files: SourceFile[]): Promise<SourceFile[]> {
  const named = new Set(TABLES.flatMap(({ name }) => filesNamed(files, name)))
  const found: SourceFile[] = []
  for (const file of files)
    if (file.type === 'table' && !named.has(file) && (await tableOf(file)) === spec) found.push(file)
  return found
}

const unknownColumns = ({ cells, places }: Header): [string, number][] =>
  cells.flatMap((name, place) => (name.trim() && !Object.values(places).includes(place) ? [[name.trim(), place]] : []))

async function read(tables: Tables, into: Collector): Promise<Traits> {
  into.admitsAnyone = !tables.has(patients)
  const furtherColumns: [string, number][][] = []
  await tables.read(patients, (row) => {
    const facts = { birth: row.birthDay('birth'), sex: into.sex(row.text('sex')), death: row.vitalDay('death') }
    into.patient(row, row.exact('patient'), facts, { start: row.vitalDay('start'), end: row.vitalDay('end') })
    for (const [name, place] of (furtherColumns[row.file] ??= unknownColumns(row.header)))
      into.group(row, row.exact('patient'), name, row.text(place))
  })

  await tables.read(deaths, (row) => void into.describe(row, row.exact('patient'), { death: row.vitalDay('death') }))

  await tables.read(visits, (row) => {
    const [kind, planned] = [visitKindOf(row.text('kind')), isPlanned(row.text('planned'))]
    into.visit(row, {
      patient: row.exact('patient'),
      id: row.exact('visit'),
      start: row.day('start'),
      end: row.day('end'),
      kind,
      planned,
    })
    if (kind === 'unknown' && row.text('kind')) into.ledger.note('unknownVisitKind')
  })

  let latest = { spelling: '', system: 'LOCAL', kind: kindOfSystem('LOCAL') }
  const systems = new Map([[latest.spelling, latest]])
  await tables.read(events, (row) => {
    let [spelling, code] = [row.text('system'), row.exact('code')]
    if (namesItsSystem(code)) [spelling, code] = splitCode(code)
    if (spelling !== latest.spelling) {
      latest = systems.get(spelling) ?? {
        spelling,
        system: systemName(spelling),
        kind: kindOfSystem(systemName(spelling)),
      }
      systems.set(spelling, latest)
    }
    const stated = row.has('kind') && (row.text('kind').toLowerCase() as EventKind)
    const kind = stated && EVENT_KINDS.includes(stated) ? stated : latest.kind
    const principal = row.has('principal') && isPrincipal(row.text('principal'))
    const event = { patient: row.exact('patient'), visit: row.exact('visit'), day: row.day('date'), kind, principal }
    into.event(row, event, systemFor(kind, latest.system), code, row.text('description'))
  })
  return { observationEnd: 'recorded', deathSource: "the patient table's death dates" }
}

export const plain: Format = {
  name: 'plain',
  recognises: async (files) => filesNamed(files, events.name).length > 0,
  tables: TABLES,
  essential: [events],
  locate,
  read,
  unlistedVisits: 'byId',
}

export const plainByColumns: Format = {
  ...plain,
  recognises: async (files) => (await filesFitting(files, events)).length > 0,
}
