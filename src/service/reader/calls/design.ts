import { describePattern, searchCodes } from '../../../core/cohort/code-search.ts'
import type { CodeMatch } from '../../../shared/previews.ts'
import type { ExtractSource } from '../../workspace.ts'
import { listMembers, previewCohort } from '../cohorts.ts'
import { openExtract } from '../open-extract.ts'
import { patientSequence, summariseSequences } from '../sequences.ts'

export const designReads = {
  searchCodes: ({ extract, query }: { extract: ExtractSource; query: string }): CodeMatch[] =>
    searchCodes(query, openExtract(extract).codes),
  describePatterns: ({ extract, patterns }: { extract: ExtractSource; patterns: string[] }): CodeMatch[] =>
    patterns.map((pattern) => describePattern(pattern, openExtract(extract).codes)),
  previewCohort,
  listMembers,
  summariseSequences,
  patientSequence,
}
