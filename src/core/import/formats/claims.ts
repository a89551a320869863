// Medicare-style claims: a beneficiary summary for each year, and claims with a column for each diagnosis.
import { type Day, dayFrom } from '../../../shared/days.ts'
import type { EventKind } from '../../../shared/extract.ts'
import type { Collector } from '../collector.ts'
import { type Header, filesFitting, plainName } from '../files/header.ts'
import { type Format, type Traits, table } from '../format.ts'
import { icdByDate, icdBySpelling, icdProcedureSystem } from '../icd.ts'
import { type Row, SkipRow } from '../row.ts'
import type { Tables } from '../tables.ts'

const PATIENT = { patient: ['DESYNPUF_ID', 'BENE_ID', 'DSYSRTKY'] }

const beneficiaries = table({
  name: 'beneficiary summary',
  required: { ...PATIENT, birth: ['BENE_BIRTH_DT'] },
  optional: {
    death: ['BENE_DEATH_DT'],
    sex: ['BENE_SEX_IDENT_CD', 'SEX_IDENT_CD'],
    race: ['BENE_RACE_CD'],
    months: ['BENE_HI_CVRAGE_TOT_MONS'],
    year: ['BENE_ENROLLMT_REF_YR', 'RFRNC_YR', 'YEAR'],
  },
  dates: ['birth', 'death'],
})

const claimRows = table({
  name: 'claims',
  required: { ...PATIENT, claim: ['CLM_ID', 'CLAIMNO'], through: ['CLM_THRU_DT'] },
  optional: {
    from: ['CLM_FROM_DT'],
    admitted: ['CLM_ADMSN_DT'],
    discharged: ['NCH_BENE_DSCHRG_DT'],
    admissionType: ['CLM_IP_ADMSN_TYPE_CD'],
    segment: ['SEGMENT'],
  },
  dates: ['from', 'through', 'admitted', 'discharged'],
  isWide: true,
})

const fills = table({
  name: 'drug events',
  required: { ...PATIENT, date: ['SRVC_DT'], ndc: ['PROD_SRVC_ID'] },
  dates: ['date'],
})

const SEXES: Record<string, string> = { 1: 'M', 2: 'F', 0: '' }
const RACES: Record<string, string> = {
  0: '',
  1: 'White',
  2: 'Black',
  3: 'Other',
  4: 'Asian',
  5: 'Hispanic',
  6: 'North American Native',
}
const ELECTIVE = '3'

const isSynpuf = ({ cells, places }: Header<'patient'>): boolean => plainName(cells[places.patient!]) === 'desynpufid'

/** `system` is absent where the column may hold either version of the ICD. */
type CodeColumn = { place: number; kind: EventKind; system?: string; principal: boolean }

function codeColumns(header: Header<'patient'>, into: Collector): CodeColumn[] {
  return header.cells.map(plainName).flatMap((name, place): CodeColumn[] => {
    if (/^hcpcscd\d*$/.test(name)) return [{ place, kind: 'procedure', system: 'HCPCS', principal: false }]
    if (name === 'prncpaldgnscd') return [{ place, kind: 'diagnosis', principal: true }]
    const [, version, type, number] = /^icd(9|10)?(dgns|prcdr)cd(\d+)$/.exec(name) ?? []
    if (type === 'prcdr' && number !== '1' && isSynpuf(header)) {
      into.ledger.remark('ICD9_PRCDR_CD_2 to _6 were not read: in this synthetic file they hold diagnosis codes.')
      return []
    }
    const [kind, edition] = type === 'dgns' ? (['diagnosis', 'CM'] as const) : (['procedure', 'PCS'] as const)
    return type
      ? [{ place, kind, system: version && `ICD${version}${edition}`, principal: type === 'dgns' && number === '1' }]
      : []
  })
}

function systemOf({ kind, system }: CodeColumn, code: string, day: Day): string {
  if (system) return system
  if (kind === 'procedure') return icdProcedureSystem(code)
  const spelt = icdBySpelling(code)
  return spelt && spelt !== 'either' ? spelt : `ICD${icdByDate(day)}CM`
}

function readBeneficiary(
  row: Row<keyof typeof PATIENT | 'birth' | 'death' | 'sex' | 'race' | 'months' | 'year'>,
  into: Collector,
): void {
  const inName = new Set(row.fileName.match(/(?<!\d)(19|20)\d\d(?!\d)/g))
  const year = row.integer('year') ?? (inName.size === 1 && Number([...inName][0]))
  if (!year)
    throw into.ledger.refusal(
      row,
      "the year of enrolment is not clear. Put it, and no other year, in the file's name, or in a BENE_ENROLLMT_REF_YR column.",
    )
  const [id, months, sex] = [row.exact('patient'), row.integer('months') ?? 12, row.text('sex')]
  if (!id) throw new SkipRow('noPatient')
  into.people.requirePeriods(into.people.findOrAdd(id))
  const facts = { birth: row.vitalDay('birth'), sex: into.sex(SEXES[sex] ?? sex), death: row.vitalDay('death') }
  const isNew = into.describe(
    row,
    id,
    facts,
    months > 0 ? { start: dayFrom(year, 1, 1)!, end: dayFrom(year, 12, 31)! } : undefined,
  )
  const race = row.text('race')
  into.group(row, id, 'race', Object.hasOwn(RACES, race) ? RACES[race] : race, year)
  if (months === 0) into.ledger.note('notEnrolled')
  else if (!isNew) throw new SkipRow('duplicate')
  else if (months < 12 && facts.death === null) into.ledger.note('partlyEnrolled')
}

async function read(tables: Tables, into: Collector): Promise<Traits> {
  let synthetic = false
  into.admitsAnyone = !tables.has(beneficiaries)
  await tables.read(beneficiaries, (row) => readBeneficiary(row, into))

  const columnsByFile: CodeColumn[][] = []
  await tables.read(claimRows, (row) => {
    if (!columnsByFile[row.file]) synthetic ||= isSynpuf(row.header)
    const coded = (columnsByFile[row.file] ??= codeColumns(row.header, into)).filter(({ place }) => row.text(place))
    if (Number(row.text('segment')) > 1 && coded.length === 0) throw new SkipRow('continuation')

    const [patient, visit, admitted, type] = [
      row.exact('patient'),
      row.exact('claim'),
      row.day('admitted'),
      row.text('admissionType'),
    ]
    const [start, end] = [admitted ?? row.day('from'), row.day('discharged') ?? row.day('through')]
    const kind = admitted === null ? 'outpatient' : 'inpatient'
    into.visit(row, {
      patient,
      id: visit,
      start,
      end,
      kind,
      planned: type ? type === ELECTIVE : undefined,
      sharesRow: true,
    })
    // A claim is coded when it closes, so all its codes take its last day.
    for (const column of coded.filter((each) => into.wants(each.kind))) {
      const code = row.exact(column.place)
      const event = { patient, visit, day: null, kind: column.kind, principal: column.principal, sharesRow: true }
      into.event(row, event, systemOf(column, code, (end ?? start)!), code)
    }
  })

  await tables.read(fills, (row) => {
    into.event(
      row,
      { patient: row.exact('patient'), visit: '', day: row.day('date'), kind: 'drug' },
      'NDC',
      row.exact('ndc'),
    )
  })
  return { observationEnd: 'recorded', deathSource: "the beneficiary summary's BENE_DEATH_DT", synthetic }
}

export const claims: Format = {
  name: 'claims',
  recognises: async (files) =>
    (await filesFitting(files, { name: 'claims', required: { ...PATIENT, claim: claimRows.required.claim } })).length >
    0,
  tables: [beneficiaries, claimRows, fills],
  essential: [claimRows],
  ignoresNames: true,
  // A file that has a table's own key but lacks another column is then refused, and not passed over.
  locate: (spec, files) =>
    filesFitting(files, { ...spec, required: Object.fromEntries(Object.entries(spec.required).slice(1, 2)) }),
  read,
  unlistedVisits: 'byDay',
}
