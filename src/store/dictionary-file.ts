// Code titles that the researcher added, for extracts that lack their own.
import type { CodeEntry } from '../core/record.ts'
import { openDatabase } from './database.ts'
import { DICTIONARY_MIGRATIONS } from './migrations.ts'

export function writeDictionary(path: string, titles: Map<string, string>): void {
  const database = openDatabase(path, DICTIONARY_MIGRATIONS, 'create')
  try {
    const insert = database.prepare('INSERT INTO titles VALUES (?, ?)')
    database.transaction(() => titles.forEach((title, code) => insert.run(code, title)))()
  } finally {
    database.close()
  }
}

/** Gives a title to each of `codes` that has none yet. */
export function addTitles(path: string, codes: CodeEntry[]): void {
  const database = openDatabase(path, DICTIONARY_MIGRATIONS, 'existing')
  try {
    const select = database.prepare<[string], string>('SELECT title FROM titles WHERE code = ?').pluck()
    for (const entry of codes) entry.title ||= select.get(entry.code) ?? ''
  } finally {
    database.close()
  }
}
