import type { z } from 'zod'
import type { Overview } from '../calls.ts'
import { none } from './arguments.ts'

export type TrailEntry = { at: string; account: string; action: string; subject: string }

export const WORKSPACE_ARGUMENTS = {
  'workspace.overview': none,
} satisfies Record<keyof WorkspaceResults, z.ZodType>

export type WorkspaceResults = {
  'workspace.overview': Overview
}
