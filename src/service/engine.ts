// The engine outside training: what it runs on, and one process kept warm for predictions.
import { type SequenceSet, toLists } from '../core/sequence/sequence-set.ts'
import type { EngineCalls, EngineInfo } from '../shared/engine-calls.ts'
import { examine } from './doctor.ts'
import { type Programs, type Remote, startChild } from './remote.ts'
import type { Workspace } from './workspace.ts'

export class Engine implements AsyncDisposable {
  private readonly workspace: Workspace
  private readonly programs: Programs
  private readonly signal: AbortSignal
  private warm?: Remote<EngineCalls>

  constructor(workspace: Workspace, programs: Programs, signal: AbortSignal) {
    this.workspace = workspace
    this.programs = programs
    this.signal = signal
  }

  describe(): Promise<EngineInfo & { advice: string }> {
    return examine(this.programs, this.signal)
  }

  /** Each sequence's events per day under a run's model, as [intervals, causes]. */
  async rates(run: string, sequences: SequenceSet): Promise<number[][]> {
    if (!this.warm || this.warm.failure) this.warm = startChild(this.programs, 'engine', this.signal)
    return this.warm.call('rates', { model: this.workspace.runFiles(run).model, sequences: toLists(sequences) })
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.warm?.[Symbol.asyncDispose]()
  }
}
