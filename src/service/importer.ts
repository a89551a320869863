// The importer process. It writes one file in a scratch folder; the service moves that into place.
import { join } from 'node:path'
import { serveParent } from '../core/child-process.ts'
import { importExtract } from '../core/import/import.ts'
import { occasionally } from '../core/occasionally.ts'
import { writeSampleExtract } from '../core/sample/sample.ts'
import type { ExtractSummary, ImportOptions, ImportProgress } from '../shared/extract.ts'
import { ExtractWriter } from '../store/extract-writer.ts'

export type ImportSource = { paths: string[]; options: ImportOptions } | 'sample'
type ImportJob = { source: ImportSource; scratch: string; file: string }

const REPORT_EVERY_MS = 100

async function build(
  { source, scratch, file }: ImportJob,
  report: (progress: ImportProgress) => void,
): Promise<ExtractSummary> {
  const { paths, options } =
    source === 'sample' ? { paths: [writeSampleExtract(join(scratch, 'sample'))], options: {} } : source
  using writer = new ExtractWriter(file)
  const { summary, codes } = await importExtract(paths, options, {
    spill: () => writer.emptySpill(),
    record: (record) => writer.add(record),
    progress: occasionally(REPORT_EVERY_MS, report),
  })
  writer.finish(codes)
  return { ...summary, synthetic: summary.synthetic || source === 'sample' }
}

export type ImporterCalls = { build: typeof build }

serveParent({ build })
