// Gathers what the audit of one run needs from the run's files.
import { existsSync } from 'node:fs'
import { auditEmbeddings } from '../../core/audit/audit.ts'
import type { Guesses } from '../../core/audit/guesses.ts'
import { readModelCard } from '../../core/model-files.ts'
import { readTensorFile } from '../../core/tensor-file.ts'
import type { PretrainingResult } from '../../shared/engine-calls.ts'
import type { ExtractSource } from '../workspace.ts'
import { type VectorSource, codeFacts, readEmbeddings } from './embeddings.ts'

type AuditJob = VectorSource & {
  guesses: string
  extract: ExtractSource
  seed: number
  trainingPatients: number
  pretraining: PretrainingResult
}

function readGuesses(path: string): Guesses | undefined {
  if (!existsSync(path)) return undefined
  const { labels, guesses, losses } = readTensorFile(path).tensors
  return { labels: labels.data, guesses: guesses.data, losses: losses.data } as Guesses
}

export function auditRun(job: AuditJob): ReturnType<typeof auditEmbeddings> {
  const card = readModelCard(job.model) as { debiased?: boolean; vocabulary: { population?: number } }
  return auditEmbeddings({
    embeddings: readEmbeddings(job),
    debiased: card.debiased ?? false,
    seed: job.seed,
    population: card.vocabulary.population ?? job.trainingPatients,
    guesses: readGuesses(job.guesses),
    pretraining: job.pretraining,
    familyOf: codeFacts(job.extract).familyOf,
    groupings: [],
  })
}
