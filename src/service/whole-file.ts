// Writes a file outside the workspace, whole or not at all.
import { rename, rm, writeFile } from 'node:fs/promises'
import { Refusal, errorCode } from '../shared/errors.ts'

type Piece = string | Uint8Array
export type Content = Piece | Iterable<Piece> | AsyncIterable<Piece>

const UNUSABLE_PATH = ['ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'EPERM', 'EROFS', 'ENAMETOOLONG']

/** A file that is already there stays as it is until the new one is complete. */
export async function writeWholeFile(path: string, content: Content): Promise<void> {
  const unfinished = `${path}.${process.pid}.part`
  try {
    await writeFile(unfinished, content, { mode: 0o600, flush: true })
    await rename(unfinished, path)
  } catch (error) {
    await rm(unfinished, { force: true }).catch(() => undefined)
    if (!UNUSABLE_PATH.includes(errorCode(error))) throw error
    throw new Refusal(`${path} cannot be written (${errorCode(error)}). Name a file in a folder that you may write to.`)
  }
}
