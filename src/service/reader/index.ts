// A reader thread: all work on an extract's records happens here, away from the window and the job queue.
import { parentPort } from 'node:worker_threads'
import { describePattern, searchCodes } from '../../core/cohort/code-search.ts'
import type { CodeMatch } from '../../shared/previews.ts'
import { answerer } from '../../shared/remote.ts'
import type { ExtractSource } from '../workspace.ts'
import { listMembers, previewCohort } from './cohorts.ts'
import { evaluateRun } from './evaluation.ts'
import { openExtract } from './open-extract.ts'
import { planRun, prepareRun } from './planning.ts'
import { patientPage, patientView, prepareExternal } from './predictions.ts'
import { patientSequence, summariseSequences } from './sequences.ts'

const handlers = {
  searchCodes: ({ extract, query }: { extract: ExtractSource; query: string }): CodeMatch[] =>
    searchCodes(query, openExtract(extract).codes),
  describePatterns: ({ extract, patterns }: { extract: ExtractSource; patterns: string[] }): CodeMatch[] =>
    patterns.map((pattern) => describePattern(pattern, openExtract(extract).codes)),
  previewCohort,
  listMembers,
  summariseSequences,
  patientSequence,
  planRun,
  prepareRun,
  evaluateRun,
  patientPage,
  patientView,
  prepareExternal,
}

export type ReaderCalls = typeof handlers

parentPort!.on(
  'message',
  answerer(handlers, (reply) => parentPort!.postMessage(reply, [])),
)
