import type { WorkspaceResults } from '../../shared/calls/workspace.ts'
import type { Answers } from './answers.ts'

export const workspaceCalls: Answers<WorkspaceResults> = ({ service }) => ({
  'workspace.overview': () => service.overview(),
})
