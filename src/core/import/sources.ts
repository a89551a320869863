// The files behind the paths that the researcher gave: in folders, in zip archives, or by themselves.
import { createReadStream } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Readable } from 'node:stream'
import { promisify } from 'node:util'
import yauzl from 'yauzl'
import { Refusal, errorCode } from '../../shared/errors.ts'
import { compareText } from '../arrays.ts'

export type SourceFile = {
  name: string
  folder: string
  /** The name in lower case, without its extensions. */
  stem: string
  bytes: number
  open: () => Promise<Readable>
}

const TEXT_TABLE = /\.(csv|tsv|txt|tab|psv)(\.gz)?$/i
const DEEPEST_FOLDER = 3

const isClutter = (name: string): boolean =>
  /^(\.|~\$|__MACOSX$|(licen[cs]e|readme|changelog|sha256sums)\.txt$)/i.test(name)

function sourceFile(path: string, bytes: number, open: SourceFile['open']): SourceFile {
  const name = basename(path)
  return { name, folder: dirname(path), stem: name.replace(TEXT_TABLE, '').toLowerCase(), bytes, open }
}

/** Entries are streamed from the archive, and never written out. */
async function zipEntries(path: string): Promise<SourceFile[]> {
  const files: SourceFile[] = []
  try {
    const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(path, { autoClose: false })
    const open = promisify<yauzl.Entry, Readable>(zip.openReadStream.bind(zip))
    zip.on('entry', (entry: yauzl.Entry) => {
      if (!TEXT_TABLE.test(entry.fileName) || entry.fileName.split('/').some(isClutter)) return
      files.push(sourceFile(join(path, entry.fileName), entry.uncompressedSize, () => open(entry)))
    })
    await new Promise((resolve, reject) => zip.on('end', resolve).on('error', reject))
  } catch {
    throw new Refusal(`${basename(path)} is damaged or is not a zip archive. Copy it again, or unpack it yourself.`)
  }
  return files
}

async function filesAt(path: string, depth: number): Promise<SourceFile[]> {
  try {
    const found = await stat(path)
    if (found.isDirectory()) {
      const names = depth < DEEPEST_FOLDER ? (await readdir(path)).filter((name) => !isClutter(name)) : []
      return (await Promise.all(names.map((name) => filesAt(join(path, name), depth + 1)))).flat()
    }
    if (depth === 0 && /\.zip$/i.test(path)) return await zipEntries(path)
    const isWanted = found.isFile() && (depth === 0 || TEXT_TABLE.test(path))
    return isWanted ? [sourceFile(path, found.size, async () => createReadStream(path))] : []
  } catch (error) {
    if (error instanceof Refusal) throw error
    if (errorCode(error) === 'ENOENT') throw new Refusal(`${path} does not exist. Check the path.`)
    throw new Refusal(`${path} cannot be read (${errorCode(error)}). Check that you may open it.`)
  }
}

export async function findSources(paths: string[]): Promise<SourceFile[]> {
  const files = (await Promise.all(paths.map((path) => filesAt(path, 0)))).flat()
  const distinct = new Map(files.map((file) => [join(file.folder, file.name), file]))
  return [...distinct].toSorted(([a], [b]) => compareText(a, b)).map(([, file]) => file)
}
