// audit and embeddings: what a model's code vectors hold.
import {
  FREE_GRADE_NOTE,
  cosineRows,
  lossRows,
  neighbourRows,
  predictionSentence,
  testRows,
} from '../shared/audit-rows.ts'
import { PAPER } from '../shared/audit.ts'
import { Refusal } from '../shared/errors.ts'
import type { AddCommand, Context } from './context.ts'
import { columns, print, printTable, tell, warn } from './output.ts'

async function auditCommand({ service, json }: Context, run: string, { seed }: { seed?: string }): Promise<void> {
  if (seed !== undefined && !/^\d{1,15}$/.test(seed)) throw new Refusal('--seed must be a whole number, such as 2.')
  const audit = await service.audits.audit(run, seed === undefined ? undefined : Number(seed))
  warn(audit.notes)
  const sections = [
    [audit.verdict.headline, ...audit.verdict.reasons],
    [
      `Cosine similarity in ${run}, trained ${audit.debiased ? 'with' : 'without'} the remedy:`,
      ...columns(cosineRows(audit)),
    ],
    columns(testRows(audit)),
    columns(lossRows(audit)),
    [...columns(neighbourRows(audit)), ...(audit.neighbours.family ? [FREE_GRADE_NOTE] : [])],
    [predictionSentence(audit) ?? []].flat(),
  ]
  print(
    json,
    { ...audit, paper: PAPER },
    sections.flatMap((lines) => (lines.length > 0 ? ['', ...lines] : [])).slice(1),
  )
}

async function embeddingsCommand({ service }: Context, run: string, { detrended = false }): Promise<void> {
  const table = await service.audits.embeddings(run, detrended)
  if (detrended) tell('These vectors are detrended on log frequency. They are not the ones that the model uses.')
  service.trail.exported(`${detrended ? 'detrended ' : ''}code vectors of ${run}`)
  await printTable(table)
}

export function addAuditCommands(command: AddCommand): void {
  command('audit <run>', "measure frequency bias in a run's code vectors", auditCommand).option(
    '--seed <number>',
    "draw the groups of codes with this seed (default: the run's own)",
  )
  command('embeddings <run>', "print a run's code vectors as CSV", embeddingsCommand).option(
    '--detrended',
    'take the trend with log frequency out of each dimension',
  )
}
