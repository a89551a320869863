import type { Engine } from './engine.ts'
import type { ReaderCalls } from './reader/index.ts'
import type { Programs, Remote } from './remote.ts'
import type { Runs } from './runs.ts'
import type { Workspace } from './workspace.ts'

/** What each of the service's features works with. `signal` fires when the service closes. */
export type Parts = {
  workspace: Workspace
  programs: Programs
  runs: Runs
  engine: Engine
  reader: (lane: 'scans' | 'lookups') => Remote<ReaderCalls>
  signal: AbortSignal
}
