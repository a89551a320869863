// The Medical Event Data Standard: one long table of events, in which births, deaths and stays are events too.
import { knownSystem } from '../../../shared/codes.ts'
import type { Day } from '../../../shared/days.ts'
import type { EventKind } from '../../../shared/extract.ts'
import type { Collector } from '../collector.ts'
import { filesFitting } from '../files/header.ts'
import type { SourceFile } from '../files/source-file.ts'
import { firstText } from '../files/text.ts'
import { type Format, MIMIC_IV_TRAITS, type Traits, table } from '../format.ts'
import { type Row, SkipRow } from '../row.ts'
import type { Tables } from '../tables.ts'
import { kindOfSystem } from '../vocabulary.ts'
import { MIMIC_PLANNED } from './mimic.ts'

type Column = 'patient' | 'time' | 'code' | 'number' | 'text' | 'visit'

const data = table<Column>({
  name: 'data',
  required: { patient: ['subject_id', 'patient_id'], time: ['time'], code: ['code'] },
  optional: { number: ['numeric_value'], text: ['text_value'], visit: ['hadm_id', 'visit_id', 'encounter_id'] },
  dates: ['time'],
})

const titles = table({ name: 'codes', required: { code: ['code'], title: ['description'] } })

const KINDS_BY_PREFIX: [EventKind, RegExp][] = [
  ['diagnosis', /^(DIAGNOSIS|CONDITION|DX)\//i],
  ['procedure', /^(PROCEDURE|HCPCS|CPT)\//i],
  ['drug', /^(MEDICATION|DRUG|INFUSION|RX)[/_]/i],
  ['measurement', /^(LAB|VITAL|MEASUREMENT|SUBJECT_)/i],
]

/** `kind` is absent where only a row's having a value shows it to be a measurement. */
type Meaning = { system: string; code: string; kind?: EventKind }

/** MEDS leaves codes free. These are the conventions of its MIMIC and OMOP converters. */
function meaningOf(text: string): Meaning {
  const icd = /^(DIAGNOSIS|PROCEDURE)\/\/ICD\/\/(9|10)\/\/(.+)$/.exec(text)
  const named = /^(?:\w+\/\/)?([a-z][\w-]*)\/\/?([^/]+)$/i.exec(text)
  const system = icd ? `ICD${icd[2]}${icd[1] === 'DIAGNOSIS' ? 'CM' : 'PCS'}` : named && knownSystem(named[1])
  const kind = KINDS_BY_PREFIX.find(([, prefix]) => prefix.test(text))?.[0]
  return system
    ? { system, code: icd?.[3] ?? named![2], kind: kind ?? kindOfSystem(system) }
    : { system: 'LOCAL', code: text, kind }
}

/** The stay that a subject's rows are passing through; they come in order of time. */
type Stay = { patient: string; id: string; end?: Day }

/** Whether the row is a fact about the patient, and no event. */
function readFact(row: Row<Column>, patient: string, code: string, into: Collector): boolean {
  const sex = /^(?:GENDER|SEX)\/+(.*)$/i.exec(code)?.[1]
  const group = /^(RACE|ETHNICITY)\/+(.*)$/i.exec(code)
  if (sex !== undefined) into.describe(row, patient, { sex: into.sex(sex) })
  else if (group && !row.text('time')) into.group(row, patient, group[1].toLowerCase(), group[2])
  else if (code.startsWith('MEDS_BIRTH')) into.describe(row, patient, { birth: row.vitalDay('time') })
  else if (code.startsWith('MEDS_DEATH')) {
    const death = row.vitalDay('time')
    if (death === null) into.ledger.note('undatedDeath')
    else into.deathUnlessKnown(row, patient, death)
  } else return false
  return true
}

async function read(tables: Tables, into: Collector, documents: SourceFile[]): Promise<Traits> {
  into.admitsAnyone = true
  const meanings = new Map<string, Meaning>()
  let stay: Stay | undefined
  await tables.read(data, (row) => {
    const [patient, text] = [row.exact('patient'), row.text('code')]
    // Someone whose every row is skipped is a patient all the same.
    if (stay?.patient !== patient) into.describe(row, patient, {})
    if (readFact(row, patient, text, into)) return
    const day = row.day('time')
    if (day === null) throw new SkipRow('notAnEvent')
    if (stay && (stay.patient !== patient || day > (stay.end ?? day))) stay = undefined

    const [prefix, detail] = text.split('//', 2)
    if (prefix === 'HOSPITAL_ADMISSION') {
      stay = { patient, id: row.exact('visit') || `from ${day}` }
      const planned = detail ? MIMIC_PLANNED.has(detail) : undefined
      return into.visit(row, {
        patient,
        id: stay.id,
        start: day,
        end: null,
        kind: 'inpatient',
        planned,
        sharesRow: true,
      })
    }
    const visit = row.exact('visit') || stay?.id || ''
    if (prefix === 'HOSPITAL_DISCHARGE') {
      if (stay?.id === visit) stay.end = day
      return into.visit(row, {
        patient,
        id: visit || `to ${day}`,
        start: null,
        end: day,
        kind: 'inpatient',
        sharesRow: true,
      })
    }
    if (!meanings.has(text)) meanings.set(text, meaningOf(text))
    const {
      system,
      code,
      kind = row.text('number') || row.text('text') ? 'measurement' : 'other',
    } = meanings.get(text)!
    into.event(row, { patient, visit, day, kind }, system, code)
  })

  await tables.read(titles, (row) => {
    const { system, code } = meaningOf(row.text('code'))
    into.title(system, code, row.text('title'))
  })
  const isMimic = documents.length > 0 && /"dataset_name"\s*:\s*"MIMIC.?IV/i.test(await firstText(documents[0]))
  return { observationEnd: 'recorded', deathSource: 'MEDS_DEATH events', ...(isMimic && MIMIC_IV_TRAITS) }
}

const inParquet = (files: SourceFile[]): SourceFile[] => files.filter(({ name }) => /\.parquet$/i.test(name))

export const meds: Format = {
  name: 'meds',
  recognises: async (files) => (await filesFitting(inParquet(files), data)).length > 0,
  tables: [data, titles],
  essential: [data],
  ignoresNames: true,
  locate: (spec, files) =>
    filesFitting(
      inParquet(files).filter(({ stem }) => (stem === titles.name) === (spec === titles)),
      spec,
    ),
  documents: async (files) => files.filter(({ type, stem }) => type === 'json' && stem === 'dataset'),
  // Measurements are most of the rows, and would crowd everything else out of a sequence.
  kinds: ['diagnosis', 'procedure', 'drug', 'other'],
  read,
  unlistedVisits: 'byId',
}
