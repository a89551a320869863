// Shows each table's first rows, and lets the researcher say what its columns mean.
import type { ReactElement } from 'react'
import type { TablePreview } from '../../shared/extract.ts'
import {
  MIXED_ICD,
  type Mapping,
  ROLE_TITLES,
  type Role,
  type SystemKey,
  type TableMapping,
  hasVisits,
  isCodeRole,
  rolesOf,
  systemKey,
} from '../../shared/mapping.ts'
import { Select } from '../components/fields.tsx'

const SYSTEMS = {
  LOCAL: 'Local codes',
  [MIXED_ICD]: 'ICD-9 or ICD-10, told apart by spelling',
  ICD10CM: 'ICD-10-CM',
  ICD9CM: 'ICD-9-CM',
  ICD10PCS: 'ICD-10-PCS',
  ICD9PCS: 'ICD-9 procedures',
  SNOMED: 'SNOMED CT',
  CPT4: 'CPT',
  HCPCS: 'HCPCS',
  RXNORM: 'RxNorm',
  NDC: 'NDC',
  ATC: 'ATC',
  LOINC: 'LOINC',
}
const SYSTEM_LABELS: Record<SystemKey, string> = {
  diagnosis: 'Diagnoses are in',
  procedure: 'Procedures are in',
  drug: 'Drugs are in',
  code: 'Codes are in',
}
const VISIT_KINDS = {
  '': 'Not known',
  inpatient: 'Hospital stays',
  emergency: 'Emergency visits',
  outpatient: 'Outpatient visits',
}
const SEX_CODES = {
  '': 'In words or letters',
  '1,2': '1 male, 2 female',
  '2,1': '1 female, 2 male',
  '1,0': '1 male, 0 female',
  '0,1': '1 female, 0 male',
}

type TableProps = { preview: TablePreview; table: TableMapping; onChange: (table: TableMapping) => void }

function TableSettings({ table, onChange }: Omit<TableProps, 'preview'>): ReactElement {
  const roles = rolesOf(table)
  const byColumn = Object.keys(table.systems ?? {}).filter((key) => Object.hasOwn(table.columns, key))
  const others = Object.entries(table.columns).flatMap(([name, role]) =>
    isCodeRole(role) && !byColumn.includes(name) ? [systemKey(role)] : [],
  )
  const systemKeys = [...new Set([...byColumn, ...(roles.includes('system') ? [] : others)])]
  const setSexes = (choice: string): void => {
    const [male, female] = choice.split(',')
    onChange({ ...table, sexCodes: choice ? { male, female } : undefined })
  }
  return (
    <div className="settings">
      {systemKeys.map((key) => {
        const system = table.systems?.[key] ?? 'LOCAL'
        const setSystem = (chosen: string): void => onChange({ ...table, systems: { ...table.systems, [key]: chosen } })
        return (
          <Select<string>
            key={key}
            label={byColumn.includes(key) ? `"${key}" is in` : SYSTEM_LABELS[key as SystemKey]}
            value={system}
            options={system in SYSTEMS ? SYSTEMS : { ...SYSTEMS, [system]: system }}
            onChange={setSystem}
          />
        )
      })}
      {hasVisits(table) && !roles.includes('visitKind') && (
        <Select
          label="Its visits are"
          value={table.visitKind ?? ''}
          options={VISIT_KINDS}
          hint="A stay's diagnoses are dated at discharge."
          onChange={(kind) => onChange({ ...table, visitKind: kind || undefined })}
        />
      )}
      {roles.includes('sex') && (
        <Select<string>
          label="Sex is written"
          value={table.sexCodes ? `${table.sexCodes.male},${table.sexCodes.female}` : ''}
          options={SEX_CODES}
          onChange={setSexes}
        />
      )}
    </div>
  )
}

function TableEditor({ preview: { file, header, rows }, table, onChange }: TableProps): ReactElement {
  const roleOf = (column: string): Role | '' => (Object.hasOwn(table.columns, column) ? table.columns[column] : '')
  const setRole = (column: string, role: Role | ''): void => {
    const others = Object.entries(table.columns).filter(([name]) => name !== column)
    onChange({ ...table, columns: Object.fromEntries(role ? [...others, [column, role]] : others) })
  }
  const shown = [...header.entries()].filter(([, column]) => column)
  return (
    <div className="stack">
      <h3>{file}</h3>
      <section className="columns" aria-label={`Columns of ${file}`} tabIndex={0}>
        <table>
          <thead>
            <tr>
              {shown.map(([place, column]) => (
                <th key={place} scope="col" className={roleOf(column) && 'mapped'}>
                  <Select<Role | ''>
                    label={column}
                    value={roleOf(column)}
                    options={{ '': 'Leave out', ...ROLE_TITLES }}
                    onChange={(role) => setRole(column, role)}
                  />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {[...rows.entries()].map(([line, cells]) => (
              <tr key={line}>
                {shown.map(([place, column]) => (
                  <td key={place} className={roleOf(column) ? 'mapped' : 'muted'}>
                    {cells[place]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      <TableSettings table={table} onChange={onChange} />
    </div>
  )
}

/** One table for each preview: the mapping's table of that name, or else one that has the same columns. */
export function fittedTo(previews: TablePreview[], mapping: Mapping): Mapping {
  const tables = previews.map(({ file, header }) => {
    const fitting = mapping.tables.filter(({ columns }) => Object.keys(columns).every((name) => header.includes(name)))
    return {
      ...(fitting.find((table) => table.file === file) ??
        fitting.find((table) => rolesOf(table).length > 0) ?? { columns: {} }),
      file,
    }
  })
  return { ...mapping, tables }
}

type Props = { previews: TablePreview[]; mapping: Mapping; onChange: (mapping: Mapping) => void }

export function MappingEditor({ previews, mapping, onChange }: Props): ReactElement {
  return (
    <>
      {[...previews.entries()].map(([place, preview]) => (
        <TableEditor
          key={place}
          preview={preview}
          table={mapping.tables[place]}
          onChange={(table) => onChange({ ...mapping, tables: mapping.tables.with(place, table) })}
        />
      ))}
    </>
  )
}
