import type { ExtractSummary } from '../../shared/extract.ts'
import type { AssemblyRules } from './assemble.ts'
import type { Collector } from './collector.ts'
import type { TableSpec } from './header.ts'
import type { SourceFile } from './sources.ts'
import type { Tables } from './tables.ts'

/** One way in which extracts are laid out. To add one, write a file in formats/ and list it in detect.ts. */
export type Format = Pick<ExtractSummary, 'datesShifted' | 'observationEnd' | 'synthetic'> &
  Pick<AssemblyRules, 'unlistedVisits'> & {
    name: string
    recognises: (files: SourceFile[]) => Promise<boolean>
    tables: TableSpec[]
    /** The tables without which nothing can be read. */
    essential: TableSpec[]
    visitTable: TableSpec
    /** Picks a table's files where their names do not show it. */
    locate?: (spec: TableSpec, files: SourceFile[]) => Promise<SourceFile[]>
    read: (tables: Tables, into: Collector) => Promise<void>
  }

/** Keeps the table's column names as types. */
export const table = <Column extends string>(spec: TableSpec<Column>): TableSpec<Column> => spec
