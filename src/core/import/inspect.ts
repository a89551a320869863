// A first look at some files, before anything is imported.
import { Refusal } from '../../shared/errors.ts'
import { EVENT_KINDS, type Inspection } from '../../shared/extract.ts'
import type { Mapping } from '../../shared/mapping.ts'
import { formatOf, layoutOf } from './detect.ts'
import { findSources } from './files/sources.ts'
import { guessMapping, previewTables } from './guess.ts'

const ROWS_SHOWN = 5
const MOST_TABLES = 200

/** A table of an `earlier` mapping is used again for a file that has all its columns. */
export async function inspect(paths: string[], earlier: Mapping[]): Promise<Inspection> {
  const files = await findSources(paths)
  const format = await formatOf(files)
  let problem: string | undefined
  try {
    if (format) await layoutOf(format, files, paths.join(', '))
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    problem = error.message
  }

  const previews = await previewTables(files.slice(0, MOST_TABLES))
  if (!format && previews.length === 0)
    throw new Refusal(
      `No extract was recognised in ${paths.join(', ')}. Choose the folder that holds your exported tables.`,
    )
  const mapping = guessMapping(previews)
  const remembered = earlier.flatMap(({ tables }) => tables).filter(({ columns }) => Object.keys(columns).length > 0)
  mapping.tables = mapping.tables.map((guess, at) => {
    const fitting = remembered.find(({ columns }) =>
      Object.keys(columns).every((name) => previews[at].header.includes(name)),
    )
    return fitting ? { ...fitting, file: guess.file } : guess
  })
  const tables = previews.map((preview) => ({ ...preview, rows: preview.rows.slice(0, ROWS_SHOWN) }))
  return {
    format: problem ? undefined : format?.name,
    problem,
    kinds: format?.kinds ?? [...EVENT_KINDS],
    tables,
    mapping,
  }
}
