// The OMOP Common Data Model, version 5. An event's code is its standard concept.
import { type Day, dayFrom } from '../../../shared/days.ts'
import type { EventKind } from '../../../shared/extract.ts'
import type { Sex, VisitKind } from '../../record.ts'
import type { Collector } from '../collector.ts'
import { filesNamed } from '../files/sources.ts'
import type { Format, Traits } from '../format.ts'
import { type Cells, type Row, SkipRow } from '../row.ts'
import type { Tables } from '../tables.ts'
import { OmopCodes } from './omop-codes.ts'
import {
  EVENT_TABLES,
  type EventColumn,
  ancestry,
  cdmSource,
  concepts,
  deaths,
  periods,
  person,
  visits,
} from './omop-tables.ts'

const SEXES: Record<number, Sex> = { 8507: 'M', 8532: 'F' }

/** The standard concepts for race and ethnicity. Any other is known by its source value. */
const GROUP_TITLES: Record<number, string> = {
  8515: 'Asian',
  8516: 'Black or African American',
  8527: 'White',
  8557: 'Native Hawaiian or Other Pacific Islander',
  8657: 'American Indian or Alaska Native',
  38003563: 'Hispanic or Latino',
  38003564: 'Not Hispanic or Latino',
}

const VISIT_KINDS: Record<number, VisitKind> = {
  262: 'inpatient', // emergency room and inpatient visit
  8717: 'inpatient', // inpatient hospital
  9201: 'inpatient',
  32037: 'inpatient', // intensive care
  8870: 'emergency', // emergency room, hospital
  9203: 'emergency',
  8756: 'outpatient', // outpatient hospital
  8883: 'outpatient', // ambulatory surgical centre
  9202: 'outpatient',
  581477: 'outpatient', // office visit
  38004207: 'outpatient', // ambulatory clinic
}

/** MIMIC's conversion gives its hospital admissions these concepts too: emergency room, surgery, observation room. */
const MIMIC_ADMISSIONS = new Set([8870, 8883, 581385])
/** Its dates lie after 2100, which shows it where cdm_source was left out. */
const isMimicYear = (day: Day | null): boolean => day !== null && day >= dayFrom(2100, 1, 1)!

/** Condition statuses for a primary diagnosis, and the types that stood for one before version 5.3. */
const PRINCIPAL = new Set([32902, 32903, 38000183, 38000199, 44786627])

function birthOf(row: Cells<'year' | 'month' | 'day'>): Day | null {
  const year = row.integer('year')
  const birth = year ? dayFrom(year, row.integer('month') || 1, row.integer('day') || 1) : null
  if (birth === undefined)
    throw row.refusal('year', 'and its month and day are not a date. Correct them, and import again.')
  return birth
}

async function readPeople(tables: Tables, into: Collector): Promise<void> {
  await tables.read(person, (row) => {
    into.patient(row, row.exact('patient'), {
      birth: birthOf(row),
      sex: SEXES[Number(row.text('sex'))] ?? into.sex(row.text('sexAsWritten')),
    })
    for (const column of ['race', 'ethnicity'] as const) {
      const concept = Number(row.text(column))
      const title = GROUP_TITLES[concept] ?? (row.text(`${column}AsWritten`) || (concept ? `Concept ${concept}` : ''))
      into.group(row, row.exact('patient'), column, title)
    }
    into.group(row, row.exact('patient'), 'site', row.text('site').replace(/^0$/, ''))
  })
  await tables.read(periods, (row) => {
    if (!into.describe(row, row.exact('patient'), {}, { start: row.vitalDay('start'), end: row.vitalDay('end') }))
      throw new SkipRow('duplicate')
  })
  await tables.read(deaths, (row) => {
    const death = row.vitalDay('date')
    if (death === null) throw new SkipRow('noDate')
    if (!into.describe(row, row.exact('patient'), { death })) throw new SkipRow('duplicate')
  })
}

function readEvent(row: Row<EventColumn>, kind: EventKind, into: Collector, codes: OmopCodes): void {
  const principal =
    kind === 'diagnosis' && (PRINCIPAL.has(Number(row.text('status'))) || PRINCIPAL.has(Number(row.text('type'))))
  const visit = row.exact('visit')
  const event = {
    patient: row.exact('patient'),
    visit: visit === '0' ? '' : visit,
    day: row.day('date'),
    kind,
    principal,
  }
  into.admit(row, event)
  const [concept, source] = [row.text('concept'), codes.source(kind, row.exact('source'), row.text('sourceConcept'))]
  // Concept 0 means that the source code could not be mapped. It then serves as the event's code.
  const isMapped = Number(concept) !== 0
  if (isMapped) into.numberedEvent(row, event, into.codes.number('OMOP', concept))
  if (source !== undefined) into.numberedEvent(row, event, source, isMapped)
  else if (!isMapped) throw new SkipRow('noCode')
}

async function read(tables: Tables, into: Collector): Promise<Traits> {
  let name = ''
  await tables.read(cdmSource, (row) => void (name += row.text('name')))
  await readPeople(tables, into)

  await tables.read(visits, (row) => {
    const [concept, start] = [Number(row.text('concept')), row.day('start')]
    const isAdmission = MIMIC_ADMISSIONS.has(concept) && (/mimic/i.test(name) || isMimicYear(start))
    const kind = isAdmission ? 'inpatient' : (VISIT_KINDS[concept] ?? 'unknown')
    into.visit(row, { patient: row.exact('patient'), id: row.exact('visit'), start, end: row.day('end'), kind })
    if (kind === 'unknown') into.ledger.note('unknownVisitKind')
  })

  const codes = new OmopCodes(into.codes)
  // Eras restate the occurrences, so reading both would count events twice.
  for (const { kind, spec, era } of EVENT_TABLES)
    await tables.read(era && !tables.has(spec) ? era : spec, (row) => readEvent(row, kind, into, codes))
  await codes.readVocabulary(tables)
  return { observationEnd: 'recorded', deathSource: 'the DEATH table', synthetic: /synthe|synpuf/i.test(name) }
}

const EVENT_SPECS = EVENT_TABLES.flatMap(({ spec, era }) => (era ? [spec, era] : [spec]))

export const omop: Format = {
  name: 'omop',
  recognises: async (files) => [...EVENT_SPECS, visits, periods].some(({ name }) => filesNamed(files, name).length > 0),
  tables: [cdmSource, person, periods, deaths, visits, ...EVENT_SPECS, ancestry, concepts],
  essential: [person],
  read,
  unlistedVisits: 'byDay',
}
