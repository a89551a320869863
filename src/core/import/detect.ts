// Works out an extract's format and checks every header, before any row is read.
import { Refusal } from '../../shared/errors.ts'
import { FORMAT_TITLES } from '../../shared/extract.ts'
import type { Format } from './format.ts'
import { mimicIv } from './formats/mimic-iv.ts'
import { plain } from './formats/plain.ts'
import { synthea } from './formats/synthea.ts'
import type { SourceFile } from './sources.ts'
import { type Layout, checkedParts, filesNamed } from './tables.ts'

const UNKNOWN_FORMAT =
  "Espalier reads the plain format (events.csv with patient_id, date and code), MIMIC-IV's hosp tables, and " +
  "Synthea's CSV export. Choose the folder that holds such files, or save your data in the plain format."

async function formatOf(files: SourceFile[], place: string): Promise<Format> {
  // The plain format also takes files by their columns, so it goes last unless a file is named as its own.
  const formats = filesNamed(files, 'events').length > 0 ? [plain] : [mimicIv, synthea, plain]
  for (const format of formats) if (await format.recognises(files)) return format
  throw new Refusal(`No extract was recognised in ${place}. ${UNKNOWN_FORMAT}`)
}

export async function detect(files: SourceFile[], place: string): Promise<{ format: Format; layout: Layout }> {
  const format = await formatOf(files, place)
  const layout: Layout = new Map()
  for (const spec of format.tables) {
    const named = filesNamed(files, spec.name)
    const found = named.length === 0 && format.locate ? await format.locate(spec, files) : named
    if (found.length === 0 && format.essential.includes(spec)) {
      throw new Refusal(
        `${place} looks like ${FORMAT_TITLES[format.name]}, but has no ${spec.name}.csv. Add that file, and import again.`,
      )
    }
    layout.set(spec, await checkedParts(spec, found))
  }
  return { format, layout }
}
