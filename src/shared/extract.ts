// What is known about an import as a whole. Nothing here belongs to one patient.

export const DATE_FORMATS = ['dmy', 'mdy', 'excel', 'sas'] as const
export type DateFormat = (typeof DATE_FORMATS)[number]

export type ImportOptions = { dateFormat?: DateFormat }

export type ImportProgress = { stage: 'reading' | 'storing'; share: number; rows: number }

/** `lines` holds the first few examples. */
export type SkippedRows = { reason: string; rows: number; lines: number[] }

/** Rows read = rows kept + rows skipped. */
export type FileLedger = { file: string; read: number; kept: number; skipped: SkippedRows[] }

export type ExtractSummary = {
  format: string
  patients: number
  deaths: number
  visits: number
  /** Visits of the inpatient kind. */
  inpatientVisits: number
  events: number
  codes: number
  systems: { system: string; codes: number; events: number }[]
  /** Null when there is no event or visit. */
  dates: { first: string; last: string } | null
  datesShifted: boolean
  observationEnd: 'recorded' | 'yearAfterLastDischarge' | 'extractEnd' | 'unknown'
  synthetic: boolean
  files: FileLedger[]
  warnings: string[]
  /** Of the records alone: the order of rows and the spelling of files do not change it. */
  fingerprint: string
}

/** One import. `name` is null once a later import has taken the name, while runs still derive from this one. */
export type Extract = { id: string; name: string | null; importedAt: string; summary: ExtractSummary }

export const FORMAT_TITLES: Record<string, string> = {
  plain: 'Plain CSV',
  'mimic-iv': 'MIMIC-IV',
  synthea: 'Synthea CSV',
}

export function skippedByReason({ files }: ExtractSummary): { reason: string; rows: number }[] {
  const groups = Map.groupBy(
    files.flatMap(({ skipped }) => skipped),
    ({ reason }) => reason,
  )
  return [...groups].map(([reason, all]) => ({ reason, rows: all.reduce((total, { rows }) => total + rows, 0) }))
}
