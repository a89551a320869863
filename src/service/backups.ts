// Backs a workspace up while it is in use, and restores a backup into a new folder.
import {
  closeSync,
  createReadStream,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { Refusal, errorCode } from '../shared/errors.ts'
import { type BackupSize, damagedBackup, readBackup, writeBackup } from '../store/backup-file.ts'
import { copyDatabase } from '../store/database.ts'
import { refusingBadPath } from './whole-file.ts'
import { CATALOGUE, STORED_FOLDERS, Workspace, makePrivateFolder, removeIfPossible } from './workspace.ts'

const PIECE_BYTES = 1 << 20
const IN_PROGRESS = /(\/lock|\.part|-wal|-shm|-journal)$/
/** No part starts with a dot, and none holds a drive or a backslash, so no name can leave the workspace. */
const STORED_FILE = new RegExp(`^(${STORED_FOLDERS.join('|')})(/\\w[\\w.-]*)+$`)

const isStored = (name: string): boolean => STORED_FILE.test(name) && !IN_PROGRESS.test(name)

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

export async function backUp(workspace: Workspace, path: string): Promise<BackupSize> {
  const [unfinished, open] = [`${path}.${process.pid}.part`, new Map<string, number>()]
  using scratch = workspace.scratch()
  return await refusingBadPath(path, async () => {
    if ((realpathSync(dirname(resolve(path))) + sep).startsWith(realpathSync(workspace.folder) + sep))
      throw new Refusal('A backup inside the workspace would be lost with it. Choose another folder.')
    writeFileSync(unfinished, '', { mode: 0o600 })
    try {
      openSnapshot(workspace, scratch.folder, open)
      const size = await writeBackup(unfinished, contentsOf(open))
      renameSync(unfinished, path)
      workspace.trail.exported('backup of the whole workspace', path)
      return size
    } finally {
      for (const fd of open.values()) closeSync(fd)
      removeIfPossible(unfinished)
    }
  })
}

async function unpack(backup: string, folder: string): Promise<void> {
  await readBackup(backup, async (name, pieces) => {
    if (name !== CATALOGUE && !isStored(name)) throw damagedBackup(backup)
    makePrivateFolder(dirname(join(folder, name)))
    await writeFile(join(folder, name), pieces, { mode: 0o600, flag: 'wx', flush: true })
  })
  if (!existsSync(join(folder, CATALOGUE))) throw damagedBackup(backup)
  try {
    using workspace = new Workspace(folder)
    workspace.trail.add('workspace restored', `from ${resolve(backup)}`)
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(error.message.replace(join(folder, CATALOGUE), backup)) : error
  }
}

/** Never writes over anything: `folder` must be new or empty, and gets the whole workspace or none of it. */
export async function restore(backup: string, folder: string): Promise<void> {
  const target = resolve(folder)
  await refusingBadPath(target, async () => {
    if (existsSync(target) && (!statSync(target).isDirectory() || readdirSync(target).length > 0))
      throw new Refusal(`${target} is not an empty folder. Restore into a new one, so that nothing is written over.`)
    makePrivateFolder(dirname(target))
    const unfinished = mkdtempSync(`${target}.restoring-`)
    try {
      await unpack(backup, unfinished)
      if (existsSync(target)) rmdirSync(target)
      renameSync(unfinished, target)
    } finally {
      removeIfPossible(unfinished)
    }
  })
}
