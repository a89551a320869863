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

export function openDatabase(path: string, migrations: Migrations, mode: 'create' | 'existing'): Database {
  let database: Database | undefined
  try {
    database = new Sqlite(path, { fileMustExist: mode === 'existing', timeout: 10_000 })
    migrate(database, migrations)
    return database
  } catch (error) {
    database?.close()
    if (/^SQLITE_(NOTADB|CORRUPT)/.test(errorCode(error)))
      throw new Refusal(`${path} is damaged. Restore it from a backup.`)
    if (/^SQLITE_(CANTOPEN|READONLY)/.test(errorCode(error))) {
      throw new Refusal(
        `${path} is missing or cannot be written. Check that the workspace is whole and that you own it.`,
      )
    }
    throw error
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
