// npm run bench -- accuracy FOLDER…
// Each folder holds a simulated extract/, its study.json, and truth.csv with each patient_id's true risk.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Papa from 'papaparse'
import { sum } from '../src/core/arrays.ts'
import { concordance } from '../src/core/survival/concordance.ts'
import type { Status } from '../src/core/survival/follow-up.ts'
import { scratchCommandLine, timed } from './cli.ts'

const rowsOf = (csv: string): Record<string, string>[] =>
  Papa.parse<Record<string, string>>(csv, { header: true, skipEmptyLines: true }).data

/** A patient's last row gives the risk at the horizon. */
const risksOf = (rows: Record<string, string>[]): Map<string, number> =>
  new Map(rows.map((row) => [row.patient_id, Number(row.risk)]))

function measure(folder: string): Record<string, string> {
  using cli = scratchCommandLine()
  const study = join(folder, 'study.json')
  cli.run('import', join(folder, 'extract'))
  const [{ run, test }, seconds] = timed(() => JSON.parse(cli.run('run', study, '--json')))

  const truth = risksOf(rowsOf(readFileSync(join(folder, 'truth.csv'), 'utf8')))
  const predicted = risksOf(rowsOf(cli.run('predict', run)).filter(({ split }) => split === 'test'))
  const tested = rowsOf(cli.run('cohort', study, '--members'))
    .filter((row) => predicted.has(row.patient_id))
    .map((row) => ({
      id: row.patient_id,
      time: Number(row.time),
      status: Number(row.status) as Status,
      risk: truth.get(row.patient_id)!,
    }))
  return {
    'true C': concordance(tested).toFixed(3),
    'transformer C': test.transformer.harrellC.toFixed(3),
    'Cox C': test.cox.harrellC.toFixed(3),
    'mean error': (sum(tested.map(({ id, risk }) => Math.abs(predicted.get(id)! - risk))) / tested.length).toFixed(3),
    seconds: seconds.toFixed(0),
  }
}

console.table(Object.fromEntries(process.argv.slice(2).map((folder) => [folder, measure(folder)])))
