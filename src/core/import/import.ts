// A whole import: from the paths that the researcher gave to finished records.
import { Refusal } from '../../shared/errors.ts'
import type { DateFormat, ExtractSummary, FileLedger, ImportOptions, ImportProgress } from '../../shared/extract.ts'
import { counted } from '../../shared/words.ts'
import { compareText, sum } from '../arrays.ts'
import type { CodeEntry, PatientRecord } from '../record.ts'
import { assemble } from './assemble.ts'
import { Census } from './census.ts'
import { Collector } from './collector.ts'
import { UnsettledDates } from './dates.ts'
import { detect } from './detect.ts'
import type { Format } from './format.ts'
import { Ledger, REASONS } from './ledger.ts'
import { observationOf } from './observation.ts'
import { findSources } from './sources.ts'
import { type Spill, Staging } from './staging.ts'
import { type Layout, Tables, settleDateOrder } from './tables.ts'

export type ImportTarget = {
  /** An empty spill, each time that it is asked for. */
  spill: () => Spill
  record: (record: PatientRecord) => void
  progress: (progress: ImportProgress) => void
}

type Collected = { ledger: Ledger; staging: Staging; collector: Collector; hasVisitTable: boolean }

/** Reading takes about this share of an import's time. */
const READING_SHARE = 0.6

const rowsRead = ({ files }: Ledger): number => sum(files.map(({ read }) => read))

async function collect(
  format: Format,
  layout: Layout,
  dateFormat: DateFormat | undefined,
  target: ImportTarget,
): Promise<Collected> {
  const [ledger, staging] = [new Ledger(), new Staging(target.spill())]
  const collector = new Collector(staging, ledger)
  const allBytes = sum([...layout.values()].flat().map(({ file }) => file.bytes))
  let bytes = 0
  const tables = new Tables(layout, ledger, dateFormat, (count) => {
    target.progress({ stage: 'reading', share: (READING_SHARE * (bytes += count)) / allBytes, rows: rowsRead(ledger) })
  })
  try {
    await format.read(tables, collector)
  } catch (error) {
    if (!(error instanceof UnsettledDates)) throw error
    return collect(format, layout, await settleDateOrder(layout), target)
  }
  return { ledger, staging, collector, hasVisitTable: tables.has(format.visitTable) }
}

/** When most of a file is unusable something is wrong with the export, and the rest would mislead. */
function checkLosses(files: FileLedger[]): void {
  for (const { file, kept, skipped } of files) {
    const lost = skipped.filter(({ reason }) => reason !== REASONS.duplicate && reason !== REASONS.unknownPatient)
    const worst = (kept === 0 ? skipped.filter(({ reason }) => reason !== REASONS.notData) : lost).toSorted(
      (a, b) => b.rows - a.rows,
    )[0]
    if (!worst || worst.reason === REASONS.duplicate || worst.rows <= Math.max(kept, kept === 0 ? 0 : 10)) continue
    throw new Refusal(
      `${file}, line ${worst.lines[0]}: most rows cannot be used (${worst.reason}: ${counted(worst.rows, 'row')}). ` +
        'Check that the file is complete and belongs with the others, and import again.',
    )
  }
}

export async function importExtract(
  paths: string[],
  options: ImportOptions,
  target: ImportTarget,
): Promise<{ summary: ExtractSummary; codes: CodeEntry[] }> {
  const files = await findSources(paths)
  const { format, layout } = await detect(files, paths.join(', '))
  const { ledger, staging, collector, hasVisitTable } = await collect(format, layout, options.dateFormat, target)

  const used = new Set([...layout.values()].flat().map(({ file }) => file))
  const unused = files.filter((file) => !used.has(file)).map(({ name }) => name)
  if (unused.length > 0) ledger.remark(`Files that were not read: ${unused.join(', ')}.`)

  // Sorted, so that a code's key does not depend on which row came first.
  const order = [...collector.codes.keys()].toSorted((a, b) =>
    compareText(collector.codes[a].code, collector.codes[b].code),
  )
  const codes = order.map((number) => ({ ...collector.codes[number], patients: 0 }))
  const codeKeys = new Int32Array(order.length)
  order.forEach((number, key) => (codeKeys[number] = key))

  const { people, lastDay } = collector
  const [census, rules, rows] = [
    new Census(codes, ledger),
    { hasVisitTable, unlistedVisits: format.unlistedVisits },
    rowsRead(ledger),
  ]
  let done = 0
  for (const staged of staging.byPatient(people.length)) {
    const { id, birth, sex, death, observation } = people[done++]
    const { visits, events } = assemble(staged, codeKeys, rules, ledger)
    const record = { id, birth, sex, death, observation, visits, events }
    record.observation = observationOf(record, format.observationEnd, lastDay)
    census.add(record)
    target.record(record)
    if (done % 500 === 0)
      target.progress({ stage: 'storing', share: READING_SHARE + ((1 - READING_SHARE) * done) / people.length, rows })
  }

  checkLosses(ledger.files)
  const counts = census.summary()
  if (counts.events === 0) {
    throw new Refusal(
      `${[...used].map(({ name }) => name).join(', ')}: there are no events to import. Check that the export finished.`,
    )
  }
  const { name, datesShifted, synthetic } = format
  const observationEnd =
    format.observationEnd === 'recorded' && census.withoutEnd > 0 ? 'unknown' : format.observationEnd
  const summary = {
    format: name,
    ...counts,
    datesShifted,
    observationEnd,
    synthetic,
    files: ledger.files,
    warnings: ledger.warnings(),
  }
  return { summary, codes }
}
