// File dialogs. They and dropped files are the only source of paths: the window can name none.
import { AsyncLocalStorage } from 'node:async_hooks'
import { randomUUID } from 'node:crypto'
import { basename } from 'node:path'
import { type BrowserWindow, dialog } from 'electron'
import { suggestedName } from '../service/extracts.ts'
import type { Trail } from '../service/trail.ts'
import { type Content, writeWholeFile } from '../service/whole-file.ts'
import type { Selection } from '../shared/calls.ts'
import { Refusal } from '../shared/errors.ts'

export class Dialogs {
  private readonly window: BrowserWindow
  private readonly trail: Trail
  private readonly purpose = new AsyncLocalStorage<string>()
  private readonly selections = new Map<string, string[]>()

  constructor(window: BrowserWindow, trail: Trail) {
    this.trail = trail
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

  /** False if the researcher backs out. The export goes in the audit trail. */
  async save(defaultName: string, content: Content): Promise<boolean> {
    const path = await this.savePath(defaultName)
    if (!path) return false
    await writeWholeFile(path, content)
    this.trail.exported(this.purpose.getStore() ?? 'A file', path)
    return true
  }

  async savePath(defaultName: string): Promise<string | undefined> {
    const { filePath } = await dialog.showSaveDialog(this.window, {
      defaultPath: defaultName.replaceAll(/[\\/:*?"<>|\p{Cc}]/gu, '-'),
      properties: ['dontAddToRecent', 'showOverwriteConfirmation'],
    })
    return filePath || undefined
  }

  /** Whatever `work` saves is recorded as `purpose`. */
  during<T>(purpose: string, work: () => T): T {
    return this.purpose.run(purpose, work)
  }
}
