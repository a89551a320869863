// Opens SQLite files and brings their schemas up to date.
import Sqlite from 'better-sqlite3'
import { Refusal, errorCode } from '../shared/errors.ts'

export type Database = Sqlite.Database

/** Migration n is entry n − 1. Add to the end, and never edit one that has been released. */
export type Migrations = readonly string[]

const versionOf = (database: Database): number => database.pragma('user_version', { simple: true }) as number

function migrate(database: Database, migrations: Migrations): void {
  if (versionOf(database) > migrations.length) {
    throw new Refusal(
      `${database.name} was written by a newer Espalier. Open it with that version; nothing was changed.`,
    )
  }
  if (versionOf(database) === migrations.length) return
  const upgrade = database.transaction(() => {
    // Read again under the write lock: another process may just have done it.
    for (const migration of migrations.slice(versionOf(database))) database.exec(migration)
    database.pragma(`user_version = ${migrations.length}`)
  })
  upgrade.immediate()
}

const damaged = (path: string): Refusal =>
  new Refusal(`${path} is damaged. Restore a backup into a new folder; nothing was changed.`)

export function openDatabase(path: string, migrations: Migrations, mode: 'create' | 'existing'): Database {
  let database: Database | undefined
  try {
    database = new Sqlite(path, { fileMustExist: mode === 'existing', timeout: 10_000 })
    // Whole extracts are too large to check at every opening, and are never written to.
    if (mode === 'create' && database.pragma('quick_check(1)', { simple: true }) !== 'ok') throw damaged(path)
    database.pragma('secure_delete = ON')
    // Otherwise SQLite spills a large sort into the system's temporary folder, outside the workspace.
    database.pragma('temp_store = MEMORY')
    migrate(database, migrations)
    return database
  } catch (error) {
    database?.close()
    if (/^SQLITE_(NOTADB|CORRUPT)/.test(errorCode(error))) throw damaged(path)
    if (/^SQLITE_(CANTOPEN|READONLY)/.test(errorCode(error))) {
      throw new Refusal(
        `${path} is missing or cannot be written. Check that the workspace is whole and that you own it.`,
      )
    }
    throw error
  }
}

/** A compact copy of what has been committed, made on a connection of its own. */
export function copyDatabase(from: string, to: string): void {
  const database = new Sqlite(from, { fileMustExist: true })
  try {
    database.prepare('VACUUM INTO ?').run(to)
  } finally {
    database.close()
  }
}

export const toBlob = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength)

/** A typed array's view needs an aligned start, which a pooled Buffer may lack. */
export function fromBlob<Values>(
  blob: Buffer,
  Kind: new (buffer: ArrayBufferLike, offset: number, length: number) => Values,
): Values {
  const aligned = blob.byteOffset % 4 === 0 ? blob : new Uint8Array(blob)
  return new Kind(aligned.buffer, aligned.byteOffset, aligned.byteLength / 4)
}
