import { indices } from '../../../core/arrays.ts'
import { patientCounter } from '../../../core/cohort/code-holders.ts'
import { describePattern, describeSet, searchCodes } from '../../../core/cohort/code-search.ts'
import { resolvePatterns, systemsIn } from '../../../core/cohort/code-sets.ts'
import { type PastedCodes, readPastedCodes } from '../../../core/cohort/pasted-codes.ts'
import { type Template, templatesFor } from '../../../core/cohort/templates.ts'
import { readCodeMap } from '../../../core/sequence/code-map-file.ts'
import type { CodeMatch, SetDescription } from '../../../shared/previews.ts'
import type { SetEntry } from '../../../shared/study/code-set.ts'
import type { ExtractSource } from '../../workspace.ts'
import { cohortProblems, compareEnds, describeMembers, explainMembership } from '../cohorts.ts'
import { listMembers, markFinder, previewCohort } from '../cohorts.ts'
import { openExtract } from '../open-extract.ts'
import { previewBatches, summariseSequences } from '../sequence-summary.ts'
import { patientSequence, viewSequence } from '../sequences.ts'

type OfExtract<More = unknown> = { extract: ExtractSource } & More

export const designReads = {
  searchCodes: ({ extract, query }: OfExtract<{ query: string }>): CodeMatch[] =>
    searchCodes(query, openExtract(extract).codes),
  describePatterns: ({ extract, patterns }: OfExtract<{ patterns: string[] }>): CodeMatch[] =>
    patterns.map((pattern) => describePattern(pattern, openExtract(extract).codes)),
  describeSet: ({ extract, entries }: OfExtract<{ entries: SetEntry[] }>): SetDescription =>
    describeSet(entries, openExtract(extract).codes),
  readPastedCodes({
    extract,
    text,
    system,
  }: OfExtract<{ text: string; system?: string }>): PastedCodes & { systems: string[] } {
    const { codes } = openExtract(extract)
    return { ...readPastedCodes(text, codes, system), systems: [...systemsIn(codes)] }
  },
  countPatients({ extract, sets }: OfExtract<{ sets: SetEntry[][] }>): number[] {
    const { codes, records, remembered } = openExtract(extract)
    const count = remembered('holders', null, () => patientCounter(records(), codes))
    const keys = indices(codes.length)
    return sets.map((set) => resolvePatterns(set, codes)).map(({ has }) => count(keys.filter((key) => has[key])))
  },
  templates: ({ extract }: OfExtract): Template[] =>
    templatesFor(extract.summary, openExtract(extract).codes, markFinder(extract)),
  readCodeMap,
  cohortProblems,
  previewCohort,
  listMembers,
  describeMembers,
  explainMembership,
  compareEnds,
  summariseSequences,
  previewBatches,
  patientSequence,
  viewSequence,
}
