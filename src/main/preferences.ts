// What the app remembers outside any workspace: the window's place and zoom, and recent workspaces' folders.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { app } from 'electron'
import { z } from 'zod'

const schema = z.object({
  recent: z.array(z.string()).default([]),
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().min(1), height: z.int().min(1) }).optional(),
  isMaximised: z.boolean().default(false),
  zoom: z.number().min(0.25).max(5).default(1),
})
export type Preferences = z.output<typeof schema>

const MOST_RECENT = 8
const file = (): string => join(app.getPath('userData'), 'window.json')

export function preferences(): Preferences {
  try {
    return schema.parse(JSON.parse(readFileSync(file(), 'utf8')))
  } catch {
    return schema.parse({})
  }
}

export function remember(change: Partial<Preferences>): void {
  try {
    writeFileSync(file(), JSON.stringify({ ...preferences(), ...change }))
  } catch {
    // A full disk must not keep a window from opening or closing.
  }
}

/** Latest first. One on an unplugged drive is left out, since opening it would make an empty one. */
export const recentWorkspaces = (): string[] => preferences().recent.filter((folder) => existsSync(folder))

export const rememberWorkspace = (folder: string): void =>
  remember({ recent: [...new Set([folder, ...preferences().recent])].slice(0, MOST_RECENT) })
