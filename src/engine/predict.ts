import { setImmediate as yieldToEvents } from 'node:timers/promises'
import { indices } from '../core/arrays.ts'
import type { ModelCard } from '../core/model-files.ts'
import { planBatches } from '../core/sequence/batches.ts'
import { type SequenceSet, patientCount } from '../core/sequence/sequence-set.ts'
import { CAUSES } from '../core/survival/intervals.ts'
import type { HostTensor, HostTensors } from '../core/tensor-file.ts'
import { noDropout } from './graph/functions.ts'
import { Graph } from './graph/graph.ts'
import { exp } from './graph/ops.ts'
import { Session } from './graph/session.ts'
import { patientFeeds } from './model/feeds.ts'
import { logRates } from './model/hazards.ts'

/** Attention takes memory in the square of the length, so long sequences go in smaller batches. */
const TOKENS_PER_BATCH = 8192

/** Events per day, [patients, intervals, causes]. */
export async function predictRates(
  { encoder: config, intervals = [], hasCompetingRisk = true }: ModelCard,
  weights: HostTensors,
  set: SequenceSet,
  report: (share: number) => void = () => undefined,
): Promise<HostTensor> {
  const graph = new Graph()
  const rates = exp(logRates({ graph, config, dropout: noDropout }, intervals.length))
  const missing = [...graph.variables.keys()].find((name) => !weights[name])
  if (missing) throw new Error(`The model file lacks ${missing}. Restore it from a backup, or train again.`)
  using session = new Session(graph)
  session.write(weights)

  const [count, cells] = [patientCount(set), intervals.length * CAUSES]
  const data = new Float32Array(count * cells)
  const batches = planBatches(set, indices(count), Math.ceil(TOKENS_PER_BATCH / config.maxPositions))
  for (const [done, patients] of batches.entries()) {
    const [batch] = session.run(patientFeeds(set, patients, config), [rates])
    patients.forEach((patient, row) => data.set(batch.data.subarray(row * cells, (row + 1) * cells), patient * cells))
    if (done % 20 === 0) report(done / batches.length)
    await yieldToEvents()
  }
  if (!data.every(Number.isFinite)) throw new Error('The model predicts hazards that are not numbers. Train it again.')
  if (!hasCompetingRisk) for (let cell = 1; cell < data.length; cell += CAUSES) data[cell] = 0
  return { shape: [count, intervals.length, CAUSES], data }
}
