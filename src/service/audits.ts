// The audit of a run's code vectors, and their export.
import { indices } from '../core/arrays.ts'
import { type Embeddings, rowOf } from '../core/audit/vectors.ts'
import type { Audit } from '../shared/audit.ts'
import { Refusal } from '../shared/errors.ts'
import type { Run } from '../shared/run.ts'
import type { Parts } from './parts.ts'
import type { ReaderCalls } from './reader/index.ts'
import { startWorker } from './remote.ts'
import type { Table } from './tables.ts'

/** Enough to give back every float32 exactly. */
const DIGITS = 9

/** Detrended columns have names of their own, so that a file never passes for the vectors that the model uses. */
function* vectorTable({ codes, patients, vectors }: Embeddings, detrended: boolean): Table {
  yield ['code', 'patients', ...indices(vectors.width).map((at) => `${detrended ? 'detrended_' : ''}v${at + 1}`)]
  for (const [row, code] of codes.entries())
    yield [code, patients[row], ...Array.from(rowOf(vectors, row), (value) => Number(value.toPrecision(DIGITS)))]
}

export class Audits {
  private readonly parts: Parts

  constructor(parts: Parts) {
    this.parts = parts
  }

  /** The groups are drawn by the run's own seed unless another is given. It takes seconds, so it gets its own thread. */
  async audit(id: string, seed?: number): Promise<Audit> {
    const { workspace, programs, signal } = this.parts
    const { run, model, vectors } = this.trained(id)
    await using reader = startWorker<ReaderCalls>(programs, 'reader', signal)
    const findings = await reader.call('auditRun', {
      model,
      detrended: false,
      guesses: workspace.runFiles(run.id).guesses,
      extract: workspace.extractWithId(run.extractId),
      seed: seed ?? run.study.seed,
      trainingPatients: run.plan.splits.train.patients,
      pretraining: run.result!.pretraining,
    })
    return { run: run.id, vectors, ...findings }
  }

  async embeddings(id: string, detrended = false): Promise<Table> {
    const { model } = this.trained(id)
    return vectorTable(await this.parts.reader('scans').call('readEmbeddings', { model, detrended }), detrended)
  }

  private trained(id: string): { run: Run; model: string; vectors: Audit['vectors'] } {
    const run = this.parts.runs.get(id)
    if (run.state !== 'done') {
      throw new Refusal(
        `${id} is ${run.state}, so its vectors are not final. Let it finish, or carry on with \`run --resume ${id}\`.`,
      )
    }
    const vectors = run.study.cohort ? 'model' : 'encoder'
    return { run, model: this.parts.workspace.runFiles(run.id)[vectors], vectors }
  }
}
