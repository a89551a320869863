// One run, from its study to its curves.
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import type { EngineCalls } from '../shared/engine-calls.ts'
import type { Run, RunResult } from '../shared/run.ts'
import type { RunChange } from '../store/catalogue.ts'
import type { ReaderCalls } from './reader/index.ts'
import { type Programs, startChild, startWorker } from './remote.ts'
import type { RunFiles, Workspace } from './workspace.ts'

/** Started again after a stop, it prepares the same inputs, and the engine carries on from its checkpoint. */
export async function runPipeline(
  { id, study, extractId, progress }: Run,
  workspace: Workspace,
  programs: Programs,
  signal: AbortSignal,
  record: (change: RunChange) => void,
): Promise<RunResult> {
  const files = workspace.runFiles(id)
  const job = { study, extract: workspace.extractWithId(extractId), files }
  await using reader = startWorker<ReaderCalls>(programs, 'reader', signal)
  await using engine = startChild<EngineCalls>(programs, 'engine', signal)

  record({ progress: { stage: 'preparing', curves: progress?.curves ?? {} } })
  const [info] = await Promise.all([engine.call('describe', null), reader.call('prepareRun', job)])
  record({ engine: info })

  const trained = await engine.call(
    'train',
    { files, training: study.training, seed: study.seed },
    ({ curves, ...training }) => {
      record({ progress: { stage: 'training', training, curves } })
    },
  )
  if (!study.cohort) return trained

  record({ progress: { stage: 'predicting', curves: trained.curves } })
  await engine.call('predict', files)

  record({ progress: { stage: 'evaluating', curves: trained.curves } })
  return { ...trained, evaluation: await reader.call('evaluateRun', job) }
}

/** A finished run keeps its models and predictions; the rest served only to get there. */
export function removeWorkingFiles({ folder, inputs, sequences, checkpoint, rates }: RunFiles): void {
  const unfinished = readdirSync(folder).flatMap((name) => (name.endsWith('.part') ? [join(folder, name)] : []))
  for (const path of [inputs, sequences, checkpoint, rates, ...unfinished]) rmSync(path, { force: true })
}
