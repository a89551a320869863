// The hosp module of MIMIC-IV.
import { dayFrom } from '../../../shared/days.ts'
import type { Collector } from '../collector.ts'
import { type Format, table } from '../format.ts'
import type { Row } from '../row.ts'
import { type Tables, filesNamed } from '../tables.ts'

const STAY = { patient: ['subject_id'], visit: ['hadm_id'] }
const ICD = { code: ['icd_code'], version: ['icd_version'] }

const patients = table({
  name: 'patients',
  required: { patient: STAY.patient, sex: ['gender'], age: ['anchor_age'], year: ['anchor_year'], death: ['dod'] },
  dates: ['death'],
})

const admissions = table({
  name: 'admissions',
  required: { ...STAY, start: ['admittime'], end: ['dischtime'] },
  optional: { death: ['deathtime'], type: ['admission_type'] },
  dates: ['start', 'end', 'death'],
})

const diagnoses = table({ name: 'diagnoses_icd', required: { ...STAY, ...ICD }, optional: { order: ['seq_num'] } })
const procedures = table({
  name: 'procedures_icd',
  required: { ...STAY, ...ICD, date: ['chartdate'] },
  dates: ['date'],
})

const prescriptions = table({
  name: 'prescriptions',
  required: { ...STAY, date: ['starttime'], drug: ['drug'], ndc: ['ndc'] },
  dates: ['date'],
})

const diagnosisTitles = table({ name: 'd_icd_diagnoses', required: { ...ICD, title: ['long_title'] } })
const procedureTitles = table({ name: 'd_icd_procedures', required: { ...ICD, title: ['long_title'] } })

const PLANNED = new Set(['ELECTIVE', 'SURGICAL SAME DAY ADMISSION'])
const NDC_DIGITS = 11

function icdSystem(row: Row<'version'>, edition: 'CM' | 'PCS'): string {
  const version = Number(row.text('version'))
  if (version !== 9 && version !== 10) throw row.refusal('version', 'must be 9 or 10. Export the table again.')
  return `ICD${version}${edition}`
}

function wholeNumber<Column extends string>(row: Row<Column>, column: Column): number {
  if (!/^\d+(\.0*)?$/.test(row.text(column)))
    throw row.refusal(column, 'must be a whole number. Export the table again.')
  return Number(row.text(column))
}

const stayOf = (row: Row<'patient' | 'visit'>): { patient: string; visit: string } => ({
  patient: row.exact('patient'),
  visit: row.exact('visit'),
})

async function read(tables: Tables, into: Collector): Promise<void> {
  await tables.read(patients, (row) => {
    // Only the year is known. With 1 January, a patient is anchor_age throughout anchor_year, as MIMIC defines it.
    const birth = dayFrom(wholeNumber(row, 'year') - wholeNumber(row, 'age'), 1, 1) ?? null
    into.patient(row, { id: row.exact('patient'), birth, sex: into.sex(row.text('sex')), death: row.vitalDay('death') })
  })

  await tables.read(admissions, (row) => {
    const [{ patient, visit }, death, type] = [stayOf(row), row.vitalDay('death'), row.text('type').toUpperCase()]
    const planned = type ? PLANNED.has(type) : undefined
    into.visit(row, { patient, id: visit, start: row.day('start'), end: row.day('end'), kind: 'inpatient', planned })
    if (death !== null) into.deathUnlessKnown(patient, death)
  })

  await tables.read(diagnoses, (row) => {
    const [system, principal] = [icdSystem(row, 'CM'), Number(row.text('order')) === 1]
    into.event(row, { ...stayOf(row), day: null, system, code: row.exact('code'), kind: 'diagnosis', principal })
  })

  await tables.read(procedures, (row) => {
    into.event(row, {
      ...stayOf(row),
      day: row.day('date'),
      system: icdSystem(row, 'PCS'),
      code: row.exact('code'),
      kind: 'procedure',
    })
  })

  await tables.read(prescriptions, (row) => {
    // An NDC of 0 means that there is none. The drug's name then serves as its code.
    const [ndc, title] = [row.exact('ndc'), row.text('drug')]
    const [system, code] = Number(ndc) === 0 ? ['LOCAL', title.toUpperCase()] : ['NDC', ndc.padStart(NDC_DIGITS, '0')]
    into.event(row, { ...stayOf(row), day: row.day('date'), system, code, kind: 'drug', title })
  })

  await tables.read(diagnosisTitles, (row) => into.title(icdSystem(row, 'CM'), row.text('code'), row.text('title')))
  await tables.read(procedureTitles, (row) => into.title(icdSystem(row, 'PCS'), row.text('code'), row.text('title')))
}

export const mimicIv: Format = {
  name: 'mimic-iv',
  recognises: async (files) => [admissions, diagnoses].some(({ name }) => filesNamed(files, name).length > 0),
  tables: [patients, admissions, diagnoses, procedures, prescriptions, diagnosisTitles, procedureTitles],
  essential: [patients, admissions],
  visitTable: admissions,
  read,
  datesShifted: true,
  observationEnd: 'yearAfterLastDischarge',
  synthetic: false,
  unlistedVisits: 'byDay',
}
