// Backs a workspace up while it is in use.
import { closeSync, createReadStream, openSync, readdirSync, realpathSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { Refusal, errorCode } from '../shared/errors.ts'
import { type BackupSize, writeBackup } from '../store/backup-file.ts'
import { copyDatabase } from '../store/database.ts'
import { refusingBadPath } from './whole-file.ts'
import { CATALOGUE, STORED_FOLDERS, type Workspace, removeIfPossible } from './workspace.ts'

const PIECE_BYTES = 1 << 20
const IN_PROGRESS = /(\/lock|\.part|-wal|-shm|-journal)$/
/** No part starts with a dot, and none holds a drive or a backslash, so no name can leave the workspace. */
const STORED_FILE = new RegExp(`^(${STORED_FOLDERS.join('|')})(/\\w[\\w.-]*)+$`)

export const isStored = (name: string): boolean => STORED_FILE.test(name) && !IN_PROGRESS.test(name)

/**
 * Opens every file while nobody can change the catalogue. Stored files are replaced and never rewritten, so the
 * open ones stay as they were at that moment, whatever is deleted or trained during the copy.
 */
function openSnapshot({ folder, catalogue }: Workspace, scratch: string, open: Map<string, number>): void {
  catalogue.atomically(() => {
    copyDatabase(join(folder, CATALOGUE), join(scratch, CATALOGUE))
    open.set(CATALOGUE, openSync(join(scratch, CATALOGUE), 'r'))
    const entries = STORED_FOLDERS.flatMap((name) =>
      readdirSync(join(folder, name), { recursive: true, withFileTypes: true }),
    )
    for (const entry of entries) {
      const path = join(entry.parentPath, entry.name)
      const name = relative(folder, path).replaceAll(sep, '/')
      try {
        if (!entry.isDirectory() && isStored(name)) open.set(name, openSync(path, 'r'))
      } catch (error) {
        // A run that has just ended is removing its working files.
        if (errorCode(error) !== 'ENOENT') throw error
      }
    }
  })
}

function* contentsOf(open: Map<string, number>): Generator<[string, AsyncIterable<Buffer>]> {
  for (const [name, fd] of open) {
    open.delete(name) // the stream closes it
    yield [name, createReadStream('', { fd, highWaterMark: PIECE_BYTES })]
  }
}

/** Stopped by `signal`, it leaves nothing behind. */
export async function backUp(workspace: Workspace, path: string, signal?: AbortSignal): Promise<BackupSize> {
  const [unfinished, open] = [`${path}.${process.pid}.part`, new Map<string, number>()]
  using scratch = workspace.scratch()
  return await refusingBadPath(path, async () => {
    if ((realpathSync(dirname(resolve(path))) + sep).startsWith(realpathSync(workspace.folder) + sep))
      throw new Refusal('A backup inside the workspace would be lost with it. Choose another folder.')
    writeFileSync(unfinished, '', { mode: 0o600 })
    try {
      openSnapshot(workspace, scratch.folder, open)
      const size = await writeBackup(unfinished, contentsOf(open), signal)
      renameSync(unfinished, path)
      workspace.trail.exported('backup of the whole workspace', path)
      return size
    } finally {
      for (const fd of open.values()) closeSync(fd)
      removeIfPossible(unfinished)
    }
  })
}
