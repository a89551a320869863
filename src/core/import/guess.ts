// Guesses what the columns of an unknown table mean, from their names and first rows.
import { Refusal } from '../../shared/errors.ts'
import type { TablePreview } from '../../shared/extract.ts'
import {
  MIXED_ICD,
  type Mapping,
  ROLE_TITLES,
  type Role,
  type TableMapping,
  isCodeRole,
  mappingProblems,
  rolesOf,
  systemKey,
} from '../../shared/mapping.ts'
import { readings } from './dates.ts'
import { likelyTable, plainName } from './files/header.ts'
import type { SourceFile } from './files/source-file.ts'
import { icdBySpelling } from './icd.ts'
import { cleanCell } from './row.ts'

const DATE = '(date|dt|time|datetime|dttm|day)'
const CODE = '(icd(9|10)?(cm)?)?(code|cd|codes)?\\d{0,2}'
const DIAGNOSIS = '(dx|diag|diagnosis|diagnoses|dgns|condition)'

/** Tried in order against a column's name, in lower case without punctuation. */
const NAMES: [Role, RegExp][] = Object.entries({
  patient:
    '(patient|pat|pt|person|subject|member|bene|beneficiary|enrol|enrollee|study|participant)(id|key|no|nr|num|number)|patient|mrn|pid|pseudoid|nhsnumber',
  birth: `dob|(dateof|yearof)birth|birth(${DATE}|year|yr)|yob`,
  death: `dod|dateofdeath|(death|deceased)${DATE}`,
  sex: 'sex|gender',
  observationStart: `(observation|obs|enrol+ment|registration|coverage|followup)(start|from)${DATE}?`,
  observationEnd: `(observation|obs|enrol+ment|registration|coverage|followup)(end|to)${DATE}?|lastfollowup${DATE}?`,
  start: `(admit|admission|adm|admi|visitstart|encounterstart)${DATE}|admitted|dateofadmission|(visit|encounter)start`,
  end: `(disch|discharge|dis|visitend|encounterend)${DATE}|discharged|dateofdischarge|(visit|encounter)end`,
  visit: '(visit|encounter|enc|admission|hadm|stay|episode|claim|case|spell)(id|key|no|nr|num|number)|csn',
  visitKind: '(visit|encounter|enc|patient)(type|class|kind)|setting',
  planned: 'planned|elective',
  date: `(event|service|svc|visit|encounter|contact|record|recorded|${DIAGNOSIS}|procedure|proc|order|prescription|rx|fill)?${DATE}|dateof(service|visit|diagnosis)`,
  system: '(code|coding)?system|(icd|dx|code)(version|type)|vocabulary',
  principal: `(is)?(principal|primary)(flag|yn)?|seqnum|${DIAGNOSIS}(rank|position|seq)`,
  principalDiagnosis: `(principal|primary|main|prim)(${DIAGNOSIS}|icd)${CODE}`,
  procedure: `(icd(9|10)?)?(procedure|proc|px|pr|prcdr|cpt|cpt4|hcpcs|opcs|pcs)${CODE}`,
  drug: '(drug|medication|med|rx)(code|cd)?\\d{0,2}|(ndc|rxnorm|rxcui|atc)(code)?',
  diagnosis: `(secondary|other|icd(9|10)?)?(${DIAGNOSIS}|icd(9|10)?(cm)?|snomed)${CODE}`,
  code: '(event)?code\\d{0,2}',
  description: `(${DIAGNOSIS}|code|icd|procedure)?(description|desc|title|label)|${DIAGNOSIS}(name|text)`,
}).map(([role, names]) => [role as Role, new RegExp(`^(${names})$`)])

const SYSTEMS_BY_NAME: [string, RegExp][] = Object.entries({
  CPT4: /cpt/,
  HCPCS: /hcpcs/,
  NDC: /ndc/,
  RXNORM: /rxnorm|rxcui/,
  ATC: /atc/,
  SNOMED: /snomed/,
  ICD10CM: /icd10/,
  ICD9CM: /icd9/,
})

const MOSTLY = 0.9

function guessSystem(role: Role, names: string[], values: string[]): string {
  const named = SYSTEMS_BY_NAME.filter(([, pattern]) => names.some((name) => pattern.test(plainName(name))))
  if (named.length === 1) return role === 'procedure' ? named[0][0].replace('CM', 'PCS') : named[0][0]
  const spelt = values.flatMap((value) => value.split(/[;|,]\s*/)).map(icdBySpelling)
  if (role === 'procedure' || role === 'drug' || spelt.filter(Boolean).length < MOSTLY * spelt.length) return 'LOCAL'
  // The first rows cannot show that later ones keep to one version, so each code is judged by itself.
  return role === 'code' &&
    spelt.every((system) => system !== 'ICD10CM') &&
    !values.some((value) => value.includes('.'))
    ? 'LOCAL'
    : MIXED_ICD
}

/** `isSure` is false if a column was judged by its cells alone, or if two had the same claim to a role. */
function guessTable({ file, header, rows }: TablePreview): { table: TableMapping; isSure: boolean } {
  const cellsOf = (name: string): string[] => rows.map((cells) => cells[header.indexOf(name)]).filter(Boolean)
  const columns = new Map<string, Role>()
  const has = (role: Role): boolean => [...columns.values()].includes(role)
  let isSure = true
  for (const name of header) {
    const role = NAMES.find(([, pattern]) => pattern.test(plainName(name)))?.[0]
    if (role && !isCodeRole(role) && has(role)) isSure = false
    else if (role) columns.set(name, role)
  }

  const byCells = (role: Role, holds: (cell: string) => boolean): void => {
    const name = header.find(
      (each) => each && !columns.has(each) && cellsOf(each).length > 0 && cellsOf(each).every(holds),
    )
    if (name) columns.set(name, role)
    isSure &&= !name
  }
  if (![...columns.values()].some(isCodeRole))
    byCells(
      'diagnosis',
      (cell) => /\D/.test(cell) && cell.length > 2 && icdBySpelling(cell) !== undefined && !has('birth'),
    )
  const hasCodes = [...columns.values()].some(isCodeRole)
  if (hasCodes && !has('date') && !has('start') && !has('end') && !has('visit'))
    byCells('date', (cell) => (readings(cell).any ?? readings(cell).dmy ?? readings(cell).mdy) !== undefined)
  if (columns.size > 0 && !has('patient')) byCells('patient', () => true)

  const table: TableMapping = { file, columns: Object.fromEntries(columns), systems: {} }
  for (const [key, entries] of Map.groupBy(columns, ([, role]) => isCodeRole(role) && systemKey(role))) {
    const names = entries.map(([name]) => name)
    if (key && !has('system')) table.systems![key] = guessSystem(key, names, names.flatMap(cellsOf))
  }
  if (
    !has('visitKind') &&
    [...columns].some(([name, role]) => (role === 'start' || role === 'end') && /adm|dis/i.test(name))
  )
    table.visitKind = 'inpatient'
  return { table, isSure }
}

/** Each table's header and first rows. Files that are no table, such as notes, are left out. */
export async function previewTables(files: SourceFile[]): Promise<TablePreview[]> {
  const previews: TablePreview[] = []
  for (const file of files.filter(({ type }) => type === 'table')) {
    const { rows, headerAt } = await likelyTable(file)
    const [header = [], ...below] = rows.slice(headerAt).map((cells) => cells.map((cell) => cleanCell(cell)))
    const data = below.filter((cells) => cells.length === header.length && cells.some((cell) => /[^-=+]/.test(cell)))
    if (header.length > 1) previews.push({ file: file.name, header, rows: data })
  }
  return previews
}

export const guessMapping = (previews: TablePreview[]): Mapping => ({
  version: 1,
  tables: previews.map((preview) => guessTable(preview).table),
})

/** With nobody there to correct it, a guess is used only if every column in it was recognised by name. */
export async function certainMapping(files: SourceFile[], place: string): Promise<Mapping> {
  const guesses = (await previewTables(files)).map(guessTable)
  const mapping: Mapping = { version: 1, tables: guesses.map(({ table }) => table) }
  const problems = mappingProblems(mapping)
  if (guesses.every(({ isSure }) => isSure) && problems.length === 0) return mapping
  if (guesses.length === 0)
    throw new Refusal(`No extract was recognised in ${place}. Choose the folder that holds your exported tables.`)
  throw new Refusal(
    `No extract was recognised in ${place}, and its columns cannot be guessed with certainty. ${problems.map((problem) => `${problem} `).join('')}` +
      'Match them in the window, or write a first guess with --save-map FILE, correct it, and import with --map FILE.',
  )
}

export function describeMapping({ tables }: Mapping): string[] {
  return tables
    .filter((table) => rolesOf(table).length > 0)
    .map(({ file, columns }) => {
      const meanings = Object.entries(columns).map(([name, role]) => `${name} as ${ROLE_TITLES[role].toLowerCase()}`)
      return `${file} is in no known format, and was read by its column names: ${meanings.join(', ')}. Correct that with --map FILE.`
    })
}
