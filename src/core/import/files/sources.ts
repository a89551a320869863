// The files behind the paths that the researcher gave: in folders, in zip archives, or by themselves.
import { createReadStream } from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { Refusal, errorCode } from '../../../shared/errors.ts'
import { compareText } from '../../arrays.ts'
import { LIMITS } from './limits.ts'
import type { SourceFile } from './source-file.ts'
import { type ZipEntry, zipEntries } from './zip.ts'

const READABLE = /\.((csv|tsv|txt|tab|psv|json|ndjson|jsonl)(\.\d+)?(\.gz)?|gz|(snappy\.|zstd\.|gz\.)?parquet|xlsx)$/i
const JSON_FILE = /\.(json|ndjson|jsonl)(\.\d+)?(\.gz)?$/i

const isClutter = (name: string): boolean =>
  /^(\.|~\$|__MACOSX$|(licen[cs]e|readme|changelog|sha256sums)\.txt$)/i.test(name)

async function sourcesOf({ path, ...entry }: ZipEntry, isOnDisk: boolean): Promise<SourceFile[]> {
  const name = basename(path)
  if (/\.(xls|sas7bdat|dta|sav|rds)$/i.test(name))
    throw new Refusal(`${name} is of a kind that Espalier cannot read. Save it as CSV or .xlsx.`)
  const stem = name.replace(READABLE, '').toLowerCase()
  const file: SourceFile = {
    ...entry,
    name,
    folder: dirname(path),
    stem,
    type: JSON_FILE.test(name) ? 'json' : 'table',
  }
  // These readers take a while to load, and most extracts need neither.
  if (/\.xlsx$/i.test(name)) return (await import('./workbook.ts')).worksheets(file)
  if (/\.parquet$/i.test(name))
    file.grid = (await import('./parquet.ts')).parquetGrid(file, isOnDisk ? path : undefined)
  return [file]
}

async function filesInZip(path: string, bytes: number): Promise<SourceFile[]> {
  const files: SourceFile[] = []
  for (const entry of await zipEntries(basename(path), path, bytes)) {
    if (!READABLE.test(entry.path) || entry.path.split('/').some(isClutter)) continue
    files.push(...(await sourcesOf({ ...entry, path: join(path, entry.path) }, false)))
  }
  return files
}

/** Archives inside a folder are only listed: they are often a copy of what lies beside them. */
async function walk(path: string, depth: number, found: { files: SourceFile[]; archives: string[] }): Promise<void> {
  try {
    const entry = await stat(path)
    if (entry.isDirectory()) {
      const names = depth < LIMITS.folderDepth ? (await readdir(path)).filter((name) => !isClutter(name)) : []
      for (const name of names) await walk(join(path, name), depth + 1, found)
    } else if (/\.zip$/i.test(path)) {
      if (depth === 0) found.files = found.files.concat(await filesInZip(path, entry.size))
      else found.archives.push(path)
    } else if (entry.isFile() && (depth === 0 || READABLE.test(path))) {
      found.files.push(
        ...(await sourcesOf(
          { path, bytes: entry.size, packedBytes: entry.size, open: async () => createReadStream(path) },
          true,
        )),
      )
    }
  } catch (error) {
    if (error instanceof Refusal) throw error
    if (errorCode(error) === 'ENOENT') throw new Refusal(`${path} does not exist. Check the path.`)
    throw new Refusal(`${path} cannot be read (${errorCode(error)}). Check that you may open it.`)
  }
  if (found.files.length > LIMITS.files)
    throw new Refusal(`There are over ${LIMITS.files} files here. Import only the folder with the extract.`)
}

export async function findSources(paths: string[]): Promise<SourceFile[]> {
  const found = { files: [] as SourceFile[], archives: [] as string[] }
  for (const path of paths) await walk(path, 0, found)
  if (found.files.length === 0) for (const archive of found.archives) await walk(archive, 0, found)
  const distinct = new Map(found.files.map((file) => [join(file.folder, file.name), file]))
  return [...distinct].toSorted(([a], [b]) => compareText(a, b)).map(([, file]) => file)
}

const PART = String.raw`[ _.-]*(part|chunk|shard)?[ _.-]*\(?\d+\)?`

/** A table's files: `name`, perhaps after a schema and before part numbers; or the parts in a folder of that name. */
export function filesNamed(files: SourceFile[], name: string): SourceFile[] {
  const named = new RegExp(`^(\\w+\\.|cdm_|omop_)?${name}(${PART}){0,3}$`)
  const isPart = ({ folder, stem }: SourceFile): boolean =>
    named.test(basename(folder).replace(READABLE, '').toLowerCase()) && /^(part|chunk|shard|data)?[_-]?\d/.test(stem)
  return files.filter((file) => file.type === 'table' && (named.test(file.stem) || isPart(file)))
}
