// Prepares a study's real inputs, and has a fresh engine time a few steps on them.
import { totalmem } from 'node:os'
import type { Encoder } from '../../domain/models/transformer/origin.ts'
import type { EngineCalls, EngineInfo } from '../../domain/results/engine-calls.ts'
import type { RunEstimate } from '../../domain/results/run.ts'
import type { StudyOnExtract } from '../../jobs/extract/sources.ts'
import type { ReaderCalls } from '../../jobs/index.ts'
import { type Remote, startWorker } from '../../processes/remote.ts'
import { runFilesIn } from '../../store/files/run-files.ts'
import type { Parts } from '../parts.ts'
import { startEngine } from '../device/engine-libraries.ts'
import { withEngine } from '../device/gpu-failures.ts'

/** In units of making the dataset. A run also plans, and makes every patient's features. */
const PREPARING = 2
/** For each model: predicting from a table, storing and scoring. */
const SCORING = 0.25

export async function estimateRun(
  { study, extract, encoder }: StudyOnExtract & { encoder?: Encoder },
  { workspace, programs }: Parts,
  signal: AbortSignal,
): Promise<RunEstimate> {
  using scratch = workspace.scratch()
  const pretrained = encoder?.path
  const { kinds } = study.model
  const started = performance.now()
  await using reader = startWorker<ReaderCalls>(programs, 'reader', signal)
  await reader.call('prepareDataset', { study, extract, files: runFilesIn(scratch.folder), pretrained })
  const prepared = performance.now()
  const dataset = (prepared - started) / 1000

  async function timeOn(engine: Remote<EngineCalls>, { device }: Pick<EngineInfo, 'device'>): Promise<RunEstimate> {
    const startingEngine = (performance.now() - prepared) / 1000
    const { seconds, bytes } = await engine.call('estimate', { study, folder: scratch.folder, pretrained })
    const scoring = study.cohort ? seconds.scoring + SCORING * kinds.length * dataset : 0
    return {
      seconds: { preparing: PREPARING * dataset + startingEngine, ...seconds, scoring },
      bytes,
      device,
      installedBytes: totalmem(),
    }
  }
  if (kinds.includes('transformer')) return await withEngine({ workspace, programs, signal }, timeOn)
  await using engine = startEngine(workspace, programs, signal)
  return await timeOn(engine, { device: 'cpu' })
}
