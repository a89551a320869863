// File dialogs. They and dropped files are the only source of paths: the window can name none.
import { randomUUID } from 'node:crypto'
import { rename, rm, writeFile } from 'node:fs/promises'
import { basename } from 'node:path'
import { type BrowserWindow, dialog } from 'electron'
import { suggestedName } from '../service/extracts.ts'
import type { Selection } from '../shared/calls.ts'
import { Refusal } from '../shared/errors.ts'

export class Dialogs {
  private readonly window: BrowserWindow
  private readonly selections = new Map<string, string[]>()

  constructor(window: BrowserWindow) {
    this.window = window
  }

  /** Empty if the researcher backs out. */
  async open(title: string, kind: 'folder' | 'file' | 'files'): Promise<string[]> {
    const properties = {
      folder: ['openDirectory'],
      file: ['openFile'],
      files: ['openFile', 'multiSelections'],
    } as const
    return (await dialog.showOpenDialog(this.window, { title, properties: [...properties[kind], 'dontAddToRecent'] }))
      .filePaths
  }

  select(paths: string[]): Selection {
    const id = randomUUID()
    this.selections.set(id, paths)
    return {
      id,
      description: paths.length === 1 ? paths[0] : paths.map((path) => basename(path)).join(', '),
      name: suggestedName(paths),
    }
  }

  pathsOf(selection: string): string[] {
    const paths = this.selections.get(selection)
    if (!paths) throw new Refusal('Choose the folder or files again.')
    return paths
  }

  /** False if the researcher backs out. A file that is already there stays whole until the new one is. */
  async save(defaultName: string, chunks: Iterable<string>): Promise<boolean> {
    const { filePath } = await dialog.showSaveDialog(this.window, {
      defaultPath: defaultName,
      properties: ['dontAddToRecent', 'showOverwriteConfirmation'],
    })
    if (!filePath) return false
    const unfinished = `${filePath}.${process.pid}.part`
    try {
      await writeFile(unfinished, chunks)
      await rename(unfinished, filePath)
    } finally {
      await rm(unfinished, { force: true })
    }
    return true
  }
}
