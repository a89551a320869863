// Guesses what the columns of an unknown table mean, from their names and first rows.
import { knownSystem } from '../../shared/codes.ts'
import { Refusal } from '../../shared/errors.ts'
import type { TablePreview } from '../../shared/extract.ts'
import {
  CODE_ROLES,
  MIXED_ICD,
  type SystemKey,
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
import { GROUP_NAMES } from './groups.ts'
import { icdBySpelling } from './icd.ts'
import { cleanCell } from './row.ts'
import { systemFor } from './vocabulary.ts'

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
  principalDiagnosis: `(principal|primary|main|prim|princ)(${DIAGNOSIS}|icd)${CODE}`,
  procedure: `(icd(9|10)?)?(procedure|proc|px|pr|prcdr|cpt|cpt4|hcpcs|opcs|pcs)${CODE}`,
  drug: '(drug|medication|med|rx)(code|cd)?\\d{0,2}|(ndc|rxnorm|rxcui|atc)(code)?',
  diagnosis: `(secondary|other|icd(9|10)?)?(${DIAGNOSIS}|icd(9|10)?(cm)?|snomed)${CODE}`,
  code: '(event)?code\\d{0,2}',
  description: `(${DIAGNOSIS}|code|icd|procedure)?(description|desc)|(code|icd)(title|label)|longtitle|${DIAGNOSIS}(name|text)`,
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

const isDate = (cell: string): boolean => (readings(cell).any ?? readings(cell).dmy ?? readings(cell).mdy) !== undefined
const isIcd = (cell: string): boolean => /\D/.test(cell) && icdBySpelling(cell) !== undefined
/** Names and notes must not be stored as ids or codes. */
const isProse = (cell: string): boolean => /\p{L}{2}[\s,]+\p{L}{2}/u.test(cell)

function systemInName(name: string, role: Role): string | undefined {
  const system = SYSTEMS_BY_NAME.find(([, pattern]) => pattern.test(plainName(name)))?.[0]
  return system && systemFor(role === 'procedure' ? role : 'diagnosis', system)
}

function systemOfCells(key: SystemKey, cells: string[]): string {
  const spelt = cells.flatMap((cell) => cell.split(/[;|,]\s*/)).map(icdBySpelling)
  if (key === 'procedure' || key === 'drug' || spelt.filter(Boolean).length < MOSTLY * spelt.length) return 'LOCAL'
  // The first rows cannot show that later ones keep to one version, so each code is judged by itself.
  return key === 'code' && !cells.some(isIcd) ? 'LOCAL' : MIXED_ICD
}

function guessSystems(columns: Map<string, Role>, cellsOf: (name: string) => string[]): Record<string, string> {
  const hasSystemColumn = [...columns.values()].includes('system')
  const systems = new Map<string, string>()
  for (const [key, entries] of Map.groupBy(columns, ([, role]) => isCodeRole(role) && systemKey(role))) {
    if (!key) continue
    // A system column beside drugs is about the diagnoses.
    const named = entries.map(
      ([name, role]) => [name, systemInName(name, role) ?? (key === 'drug' ? 'LOCAL' : undefined)] as const,
    )
    const alike = new Set(named.map(([, system]) => system)).size === 1 && !hasSystemColumn
    if (!alike) for (const [name, system] of named) if (system) systems.set(name, system)
    const unnamed = named.flatMap(([name, system]) => (system ? [] : cellsOf(name)))
    if (!hasSystemColumn) systems.set(key, (alike && named[0][1]) || systemOfCells(key, unnamed))
  }
  return Object.fromEntries(systems)
}

/** `isSure` is false if a column was judged by its cells alone, looks wrong for its name, or was left out but looks needed. */
function guessTable({ file, header, rows }: TablePreview): { table: TableMapping; isSure: boolean } {
  const cellsOf = (name: string): string[] => rows.map((cells) => cells[header.indexOf(name)]).filter(Boolean)
  const columns = new Map<string, Role>()
  const has = (...roles: readonly Role[]): boolean => [...columns.values()].some((role) => roles.includes(role))
  let isSure = true
  for (const name of header) {
    const role = NAMES.find(([, pattern]) => pattern.test(plainName(name)))?.[0]
    if (!role || (role === 'system' && !cellsOf(name).every(knownSystem))) continue
    const looksWrong = (role === 'patient' || isCodeRole(role)) && cellsOf(name).some(isProse)
    if (looksWrong || (!isCodeRole(role) && has(role))) isSure = false
    else columns.set(name, role)
  }
  // A list of titles, or of patients' other details, has nothing to import.
  const isAside = has('description')
    ? !has('patient', 'date')
    : !has('code') && header.length > columns.size && columns.size === 1 && has('patient')

  const leftOut = (holds: (cell: string) => boolean): string | undefined =>
    header.find((name) => name && !columns.has(name) && cellsOf(name).length > 0 && cellsOf(name).every(holds))
  const byCells = (role: Role, holds: (cell: string) => boolean): void => {
    const name = leftOut(holds)
    if (name) columns.set(name, role)
    isSure &&= !name
  }
  if (isAside && !leftOut(isIcd) && !leftOut(isDate)) return { table: { file, columns: {} }, isSure }
  if (!has(...CODE_ROLES, 'birth')) byCells('diagnosis', isIcd)
  if (has(...CODE_ROLES) && !has('date', 'start', 'end', 'visit')) byCells('date', isDate)
  if (columns.size > 0 && !has('patient')) byCells('patient', (cell) => !isProse(cell))
  for (const name of has('birth', 'sex') ? header : [])
    if (!columns.has(name) && GROUP_NAMES.test(plainName(name))) columns.set(name, 'group')
  isSure &&= !leftOut(isDate) && !leftOut(isIcd)

  const table: TableMapping = { file, columns: Object.fromEntries(columns), systems: guessSystems(columns, cellsOf) }
  const namesAdmissions = [...columns].some(
    ([name, role]) => (role === 'start' || role === 'end') && /adm|dis/i.test(name),
  )
  return { table: namesAdmissions && !has('visitKind') ? { ...table, visitKind: 'inpatient' } : table, isSure }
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
