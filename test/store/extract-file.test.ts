import { cpSync, readFileSync, readdirSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { ExtractFile } from '../../src/store/extract-file.ts'
import { tempFolder } from '../support/folders.ts'

function oldExtract() {
  const folder = tempFolder()
  cpSync(join(import.meta.dirname, '../fixtures/format-1/workspace/extracts'), folder, { recursive: true })
  return join(folder, readdirSync(folder)[0])
}

test('an extract of format 1 is read beside another reader, and is left as it was', () => {
  const path = oldExtract()
  const [before, other] = [readFileSync(path), new Sqlite(path)]
  other.exec('BEGIN')
  const ids = other.prepare('SELECT id FROM patients ORDER BY id').pluck().all()
  using file = new ExtractFile(path)
  expect([...file.records()].map(({ id }) => id)).toEqual(ids)
  expect(file.record(ids[0])).toMatchObject({ id: ids[0], groups: undefined })
  other.close()
  expect(readFileSync(path).equals(before)).toBe(true)
})

test('an extract that is newer, empty or missing is refused', () => {
  const path = oldExtract()
  new Sqlite(path).exec('PRAGMA user_version = 99').close()
  expect(() => new ExtractFile(path)).toThrow(/newer Espalier/)
  truncateSync(path)
  expect(() => new ExtractFile(path)).toThrow(/damaged/)
  expect(() => new ExtractFile(`${path}.gone`)).toThrow(/missing/)
})
