// The life of runs: one trains at a time, and only the holder of a run's lock changes it.
import { Cancelled, Refusal, toFailure } from '../shared/errors.ts'
import { type Run, type RunListing, isActive } from '../shared/run.ts'
import type { NewRun, RunChange } from '../store/catalogue.ts'
import { tryLock } from '../store/lock.ts'
import { removeWorkingFiles, runPipeline } from './pipeline.ts'
import { Died, type Programs } from './remote.ts'
import { type Workspace, makePrivateFolder, removeIfPossible } from './workspace.ts'

/** The service is closing. Unlike a cancel, the researcher did not give the run up. */
class Interrupted extends Cancelled {}

export class Runs implements AsyncDisposable {
  private readonly workspace: Workspace
  private readonly programs: Programs
  private readonly onChange: (id: string) => void
  private readonly jobs = new Map<string, { control: AbortController; ended: Promise<void> }>()

  constructor(workspace: Workspace, programs: Programs, onChange: (id: string) => void) {
    this.workspace = workspace
    this.programs = programs
    this.onChange = onChange
  }

  list(): RunListing[] {
    for (const run of this.workspace.catalogue.runs()) this.noticeIfAbandoned(run)
    return this.workspace.catalogue.runs()
  }

  get(id: string): Run {
    const run = this.workspace.catalogue.run(id)
    if (!run) throw new Refusal(`This workspace has no run "${id}". The \`runs\` command lists those that it has.`)
    return this.noticeIfAbandoned(run) ? this.workspace.catalogue.run(id)! : run
  }

  start(run: NewRun): string {
    const { catalogue } = this.workspace
    // Locked before it is visible, so that no other process takes it for abandoned.
    const [id, lock] = catalogue.atomically(() => {
      const added = catalogue.addRun(run)
      // A run's number is never used twice, but a restored catalogue can lag behind the folders.
      removeIfPossible(this.workspace.runFiles(added).folder)
      return [added, this.lock(added)!] as const
    })
    this.enqueue(id, lock)
    return id
  }

  resume(id: string): void {
    const { state, extractId } = this.get(id)
    if (state !== 'done' && this.workspace.extractWithId(extractId).state === 'deleted') {
      throw new Refusal(
        `The extract that ${id} was training on has been deleted. Import it again, and start a new run.`,
      )
    }
    const lock = this.lockIdle(id)
    if (this.get(id).state === 'done') return lock[Symbol.dispose]()
    this.change(id, { state: 'queued', error: null })
    this.enqueue(id, lock)
  }

  async cancel(id: string): Promise<void> {
    if (!this.jobs.has(id) && isActive(this.get(id).state)) {
      throw new Refusal('Another Espalier window or command is training this run. Stop it there.')
    }
    this.jobs.get(id)?.control.abort(new Cancelled())
    await this.ended(id)
  }

  delete(id: string): void {
    const lock = this.lockIdle(id)
    this.workspace.catalogue.deleteRun(id)
    lock[Symbol.dispose]()
    removeIfPossible(this.workspace.runFiles(id).folder)
    this.workspace.dropUnusedExtracts()
  }

  /** Resolves once this process has stopped working on the run, however it went. */
  async ended(id: string): Promise<Run> {
    await this.jobs.get(id)?.ended
    return this.get(id)
  }

  private lock(id: string, waitMs = 0): Disposable | undefined {
    const { folder, lock } = this.workspace.runFiles(id)
    makePrivateFolder(folder)
    return tryLock(lock, waitMs)
  }

  private lockIdle(id: string): Disposable {
    // Another process that only looks at the run holds its lock for an instant.
    const lock = isActive(this.get(id).state) ? undefined : this.lock(id, 1000)
    if (!lock) throw new Refusal(`${id} is being trained. Wait for it to end, or cancel it.`)
    return lock
  }

  /** A run that claims to be active while nobody holds its lock has lost its process. */
  private noticeIfAbandoned({ id, state }: RunListing): boolean {
    if (!isActive(state) || this.jobs.has(id)) return false
    using lock = this.lock(id)
    const isStillActive = lock && isActive(this.workspace.catalogue.run(id)?.state ?? 'done')
    if (isStillActive) this.workspace.catalogue.changeRun(id, { state: 'interrupted' })
    return lock !== undefined
  }

  private change(id: string, change: RunChange): void {
    this.workspace.catalogue.changeRun(id, change)
    this.onChange(id)
  }

  private enqueue(id: string, lock: Disposable): void {
    const control = new AbortController()
    const aborted = new Promise((resolve) => control.signal.addEventListener('abort', resolve))
    const turn = Promise.race([Promise.all([...this.jobs.values()].map((job) => job.ended)), aborted])
    const ended = turn
      .then(() => this.execute(id, control.signal))
      // If even the failure cannot be recorded, as on a full disk, the released lock shows the run as interrupted.
      .catch(() => undefined)
      .finally(() => {
        lock[Symbol.dispose]()
        this.jobs.delete(id)
      })
    this.jobs.set(id, { control, ended })
  }

  private async execute(id: string, signal: AbortSignal): Promise<void> {
    try {
      signal.throwIfAborted()
      this.change(id, { state: 'running' })
      const result = await runPipeline(this.get(id), this.workspace, this.programs, signal, (change) =>
        this.change(id, change),
      )
      this.change(id, { state: 'done', result, progress: null })
    } catch (error) {
      if (error instanceof Cancelled)
        return this.change(id, { state: error instanceof Interrupted ? 'interrupted' : 'cancelled' })
      return this.change(id, {
        state: error instanceof Died ? 'interrupted' : 'failed',
        error: toFailure(error).message,
      })
    }
    removeWorkingFiles(this.workspace.runFiles(id))
  }

  async [Symbol.asyncDispose](): Promise<void> {
    const jobs = [...this.jobs.values()]
    for (const { control } of jobs) control.abort(new Interrupted())
    await Promise.all(jobs.map(({ ended }) => ended))
  }
}
