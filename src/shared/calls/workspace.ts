import { z } from 'zod'
import type { Overview } from '../calls.ts'
import { none } from './arguments.ts'

export type TrailEntry = { at: string; account: string; action: string; subject: string }

export const WORKSPACE_ARGUMENTS = {
  'workspace.overview': none,
  'workspace.recent': none,
  /** `recent` is a place in that list; without it, a dialog asks. */
  'workspace.open': z.strictObject({ recent: z.int().min(0).optional() }),
  'workspace.backUp': none,
  'workspace.restore': none,
  'trail.list': none,
  'trail.export': none,
  'app.about': none,
} satisfies Record<keyof WorkspaceResults, z.ZodType>

/** Null where the researcher backed out of a dialog. */
export type WorkspaceResults = {
  'workspace.overview': Overview
  'workspace.recent': string[]
  'workspace.open': void
  'workspace.backUp': { files: number; bytes: number } | null
  'workspace.restore': { folder: string } | null
  'trail.list': TrailEntry[]
  'trail.export': boolean
  'app.about': { version: string; electron: string; licences: string | null }
}
