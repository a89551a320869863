// The researcher's own tables, long or wide, read as a mapping says.
import { knownSystem, splitCode, systemName } from '../../../shared/codes.ts'
import type { Day } from '../../../shared/days.ts'
import { Refusal } from '../../../shared/errors.ts'
import {
  type CodeRole,
  MIXED_ICD,
  type Mapping,
  type Role,
  type TableMapping,
  hasCodes,
  hasVisits,
  isCodeRole,
  mappingProblems,
  rolesOf,
  systemKey,
} from '../../../shared/mapping.ts'
import type { Collector } from '../collector.ts'
import { type TableSpec, filesFitting } from '../files/header.ts'
import type { SourceFile } from '../files/source-file.ts'
import type { Format } from '../format.ts'
import { icdByDate, icdBySpelling } from '../icd.ts'
import { type Row, SkipRow } from '../row.ts'
import { isPlanned, isPrincipal, kindOfSystem, visitKindOf } from '../vocabulary.ts'

const DATE_ROLES: Role[] = ['date', 'start', 'end', 'birth', 'death', 'observationStart', 'observationEnd']
const PERSON_ROLES: Role[] = ['birth', 'sex', 'death', 'observationStart', 'observationEnd']

/** A column's key is its role; code columns, of which there may be many, add their name. */
const keyOf = (name: string, role: Role): string => (isCodeRole(role) ? `${role} ${name}` : role)

function specOf({ file, columns }: TableMapping): TableSpec {
  return {
    name: file,
    required: Object.fromEntries(Object.entries(columns).map(([name, role]) => [keyOf(name, role), [name]])),
    dates: DATE_ROLES,
  }
}

const isPatientTable = (table: TableMapping): boolean => !hasCodes(table) && !hasVisits(table)

class TableReader {
  private readonly table: TableMapping
  private readonly into: Collector
  private readonly codeColumns: { key: string; role: CodeRole }[]
  private readonly holds: { people: boolean; visits: boolean }
  private readonly systems = new Map<string, string>()

  constructor(table: TableMapping, into: Collector) {
    this.table = table
    this.into = into
    this.codeColumns = Object.entries(table.columns).flatMap(([name, role]) =>
      isCodeRole(role) ? [{ key: keyOf(name, role), role }] : [],
    )
    this.holds = { people: rolesOf(table).some((role) => PERSON_ROLES.includes(role)), visits: hasVisits(table) }
  }

  read(row: Row): void {
    const patient = row.exact('patient')
    if (isPatientTable(this.table) || this.holds.people) this.readPerson(row, patient)
    const visit = this.holds.visits ? this.readVisit(row, patient) : row.exact('visit')
    if (this.codeColumns.length > 0) this.readCodes(row, patient, visit)
  }

  private readPerson(row: Row, patient: string): void {
    const [written, codes] = [row.text('sex'), this.table.sexCodes]
    const sex = written === codes?.male ? 'M' : written === codes?.female ? 'F' : this.into.sex(written)
    const facts = { birth: row.birthDay('birth'), sex, death: row.vitalDay('death') } as const
    const period = { start: row.vitalDay('observationStart'), end: row.vitalDay('observationEnd') }
    if (isPatientTable(this.table)) this.into.patient(row, patient, facts, period)
    else this.into.describe(row, patient, facts, period)
  }

  /** Returns the visit's id, which is its dates where the table has none. */
  private readVisit(row: Row, patient: string): string {
    const [start, end, stated] = [row.day('start'), row.day('end'), row.text('visitKind')]
    if (start === null && end === null && row.text('date')) return ''
    const id = row.exact('visit') || `${start} to ${end}`
    const kind = stated ? visitKindOf(stated) : (this.table.visitKind ?? 'unknown')
    this.into.visit(row, {
      patient,
      id,
      start,
      end,
      kind,
      planned: isPlanned(row.text('planned')),
      sharesRow: this.codeColumns.length > 0,
    })
    if (stated && kind === 'unknown') this.into.ledger.note('unknownVisitKind')
    return id
  }

  private readCodes(row: Row, patient: string, visit: string): void {
    const day = row.day('date')
    const found = this.codeColumns.flatMap(({ key, role }) => {
      const cell = row.exact(key)
      const spelling = row.text('system') || this.table.systems?.[systemKey(role)] || ''
      // One cell may list several codes. Only an ICD code is sure to hold no comma of its own.
      const codes = cell.split(/^icd/i.test(spelling) ? /[;|]|,(?!\d{1,2}$)/ : /[;|]/).map((code) => code.trim())
      return codes.filter(Boolean).map((code) => ({ role, ...this.withSystem(row, spelling, code, role) }))
    })
    const events = found.map(({ role, system, code }) => {
      const kind = role === 'code' ? kindOfSystem(system) : (systemKey(role) as 'diagnosis' | 'procedure' | 'drug')
      const principal = role === 'principalDiagnosis' || (kind === 'diagnosis' && isPrincipal(row.text('principal')))
      return {
        system,
        code,
        event: { patient, visit, day, kind, principal, sharesRow: found.length > 1 || this.holds.visits },
      }
    })
    const wanted = events.filter(({ event }) => this.into.wants(event.kind))
    if (wanted.length === 0 && !this.holds.visits) throw new SkipRow(found.length === 0 ? 'noCode' : 'kindNotChosen')
    for (const { event, system, code } of wanted)
      this.into.event(row, event, system, code, found.length === 1 ? row.text('description') : '')
  }

  private withSystem(row: Row, spelling: string, code: string, role: CodeRole): { system: string; code: string } {
    if (code.includes(':') && /^\D/.test(code) && knownSystem(splitCode(code)[0]))
      return this.withSystem(row, ...splitCode(code), role)
    if (!this.systems.has(spelling)) this.systems.set(spelling, systemName(spelling))
    let system = this.systems.get(spelling)!
    if (system === MIXED_ICD)
      system = role === 'procedure' ? (code.length === 7 ? 'ICD10PCS' : 'ICD9PCS') : this.icdOf(row, code)
    // A version column says only 9 or 10, for procedures as for diagnoses.
    if (role === 'procedure') system = system.replace(/^(ICD\d+)CM$/, '$1PCS')
    return { system, code: system.startsWith('ICD') ? code.replace(',', '.') : code }
  }

  private icdOf(row: Row, code: string): string {
    const spelt = icdBySpelling(code) ?? 'LOCAL'
    if (spelt !== 'either') return spelt
    const day: Day | null = row.day('end') ?? row.day('date') ?? row.day('start')
    if (day === null)
      throw this.into.ledger.refusal(
        row,
        'this code is spelt alike in ICD-9 and ICD-10, and its row has no date. Add a column that says which it is.',
      )
    this.into.ledger.note('icdByDate')
    return `ICD${icdByDate(day)}CM`
  }
}

/** A table is the file of its name; failing that, every file not named by another table that has all its columns. */
async function filesOf(table: TableMapping, { tables }: Mapping, files: SourceFile[]): Promise<SourceFile[]> {
  const isNamedBy = ({ file }: TableMapping, { name }: SourceFile): boolean => name.toLowerCase() === file.toLowerCase()
  const named = files.filter((file) => isNamedBy(table, file))
  const others = files.filter((file) => !tables.some((other) => isNamedBy(other, file)))
  const found = named.length > 0 ? named : await filesFitting(others, specOf(table))
  if (found.length > 0) return found
  throw new Refusal(
    `The mapping needs ${table.file}, or a file with its columns (${Object.keys(table.columns).join(', ')}). Add it, or change the mapping.`,
  )
}

export async function mappedFormat(mapping: Mapping, files: SourceFile[]): Promise<Format> {
  const problems = mappingProblems(mapping)
  if (problems.length > 0) throw new Refusal(`The mapping cannot be used. ${problems.join(' ')}`)
  const used = mapping.tables.filter((table) => rolesOf(table).length > 0)
  const parts = new Map<TableSpec, { table: TableMapping; files: SourceFile[] }>()
  const taken = new Set<SourceFile>()
  // A file that fits several tables goes to the one with the most columns, and is read once.
  for (const table of used.toSorted((a, b) => rolesOf(b).length - rolesOf(a).length)) {
    const own = (await filesOf(table, mapping, files)).filter((file) => !taken.has(file))
    for (const file of own) taken.add(file)
    parts.set(specOf(table), { table, files: own })
  }
  return {
    name: 'mapped',
    recognises: async () => true,
    tables: [...parts.keys()],
    essential: [],
    ignoresNames: true,
    locate: async (spec) => parts.get(spec)!.files,
    unlistedVisits: 'byId',
    async read(tables, into) {
      into.admitsAnyone = !used.some(isPatientTable)
      for (const [spec, { table }] of [...parts].toSorted(
        ([, a], [, b]) => Number(isPatientTable(b.table)) - Number(isPatientTable(a.table)),
      )) {
        const reader = new TableReader(table, into)
        await tables.read(spec, (row) => reader.read(row))
      }
      return { observationEnd: 'recorded', deathSource: 'the column marked as the death date' }
    },
  }
}
