// Adds an extract to the workspace, whole or not at all.
import { randomUUID } from 'node:crypto'
import { renameSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { Refusal } from '../shared/errors.ts'
import type { Extract, ImportProgress } from '../shared/extract.ts'
import type { ImportSource, ImporterCalls } from './importer.ts'
import { type Programs, startChild } from './remote.ts'
import type { Workspace } from './workspace.ts'

export type ImportRequest = {
  source: ImportSource
  name: string
  signal: AbortSignal
  onProgress: (progress: ImportProgress) => void
}

/** One path's base name, less a file's extensions; for several files, the name of their folder. */
export function suggestedName([first, ...others]: string[]): string {
  const path = resolve(first)
  return others.length > 0 ? basename(dirname(path)) : basename(path).replace(/\.(zip|(csv|tsv|txt)(\.gz)?)$/i, '')
}

export async function runImport(
  workspace: Workspace,
  programs: Programs,
  { source, name, signal, onProgress }: ImportRequest,
): Promise<Extract> {
  if (!name.trim()) throw new Refusal('The extract needs a name. Give it one, and import again.')
  using scratch = workspace.scratch()
  await using importer = startChild<ImporterCalls>(programs, 'importer', signal)
  const file = join(scratch.folder, 'extract.sqlite')
  const summary = await importer.call('build', { source, scratch: scratch.folder, file }, onProgress)

  const extract = { id: randomUUID(), name: name.trim(), importedAt: new Date().toISOString(), summary }
  workspace.catalogue.atomically(() => {
    workspace.catalogue.addExtract(extract)
    renameSync(file, workspace.extractPath(extract.id))
  })
  workspace.dropExtracts()
  return extract
}
