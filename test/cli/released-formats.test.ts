// A workspace as format 1 wrote it, with a trained run on simulated patients. Never make it again: every later
// version has to open this very one.
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commandLine } from '../support/cli.ts'
import { tempFolder } from '../support/folders.ts'
import { expectClose } from '../support/numbers.ts'
import { readCsv } from '../support/shared.ts'

const fixture = (name) => join(import.meta.dirname, '../fixtures/format-1', name)
const numbers = (rows) => rows.flatMap((row) => [+row.day, +row.hazard, +row.risk, +row.death_risk])

test('a workspace of format 1 opens, and its model still gives its predictions', async () => {
  const workspace = tempFolder()
  cpSync(fixture('workspace'), workspace, { recursive: true })
  const [cli, expected] = [commandLine(workspace), readCsv(fixture('predictions.csv'))]
  expect(await cli.json('runs')).toEqual({ runs: [{ run: 'run-1', name: 'Format 1', state: 'done' }] })
  expect(await cli.csv('predict', 'run-1')).toEqual(expected)
  expect((await cli.json('cohort', fixture('study.json'))).patients).toBe(
    new Set(expected.map((row) => row.patient_id)).size,
  )

  // The same records as another extract, so that the stored model itself is run.
  const events = (await cli.text('events', 'ward')).replace('visit', 'visit_id')
  await cli.text(
    'import',
    tempFolder({ 'events.csv': events, 'patients.csv': await cli.text('patients', 'ward') }),
    '--name',
    'again',
  )
  expectClose(numbers(await cli.csv('predict', 'run-1', '--extract', 'again')), numbers(expected), 1e-5)
})
