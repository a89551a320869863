// What the wizards show while a study is being edited.
import type { CohortCounts } from '../core/cohort/cohort.ts'
import type { CodeEntry } from '../core/record.ts'
import type { PaddedSequence } from '../core/sequence/flatten.ts'
import type { ObservedCurves } from '../core/survival/incidence.ts'

/** A pattern and the title of its most common code. Patients are counted only where it matches one code or none. */
export type CodeMatch = { pattern: string; title: string; codes: number; patients?: number }

export type CohortPreview = CohortCounts & {
  /** Absent for an empty cohort. */
  observed?: ObservedCurves
  warnings: string[]
}

export type SequenceSummary = {
  patients: number
  medianTokens: number
  /** Bars of the history lengths before any cut. The last takes every longer history. */
  lengths: { from: number; to: number | null; patients: number }[]
  /** Patients who lose visits or events to the token limit. */
  truncated: number
  /** Patients whose latest visit is too long by itself. */
  trimmed: number
  vocabulary: number
  /** The share of validation patients' codes that have a token. */
  coverage: number | null
  /** A few patients, from the shortest history to the longest. */
  examples: string[]
}

export type VisitView = {
  first: string
  last: string
  /** Null if the visit was dropped. */
  visitId: number | null
  codes: Pick<CodeEntry, 'code' | 'title'>[]
}

export type PatientSequence = PaddedSequence & {
  asOf: string | null
  droppedVisits: number
  trimmedEvents: number
  /** Events after the index day, which the model never sees. */
  laterEvents: number
  visits: VisitView[]
  warnings: string[]
}
