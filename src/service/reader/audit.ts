// Gathers what the audit of one run needs from the run's files.
import { existsSync } from 'node:fs'
import { type Grouping, auditEmbeddings } from '../../core/audit/audit.ts'
import type { Guesses } from '../../core/audit/guesses.ts'
import { readModelCard } from '../../core/model-files.ts'
import { readTensorFile } from '../../core/tensor-file.ts'
import type { PretrainingResult } from '../../shared/engine-calls.ts'
import type { CodeMapName } from '../../shared/study/sequence.ts'
import { type VectorSource, codeFacts, readEmbeddings } from './embeddings.ts'
import { codeMapFor } from './flattener.ts'
import type { StudyOnExtract } from './population.ts'

type AuditJob = VectorSource &
  StudyOnExtract & {
    guesses: string
    groupings: CodeMapName[]
    seed: number
    trainingPatients: number
    pretraining: PretrainingResult
  }

function readGuesses(path: string): Guesses | undefined {
  if (!existsSync(path)) return undefined
  const { labels, guesses, losses } = readTensorFile(path).tensors
  return { labels: labels.data, guesses: guesses.data, losses: losses.data } as Guesses
}

function readGrouping({ study, extract }: StudyOnExtract, codeMap: CodeMapName): Grouping {
  const { targets } = codeMapFor({ study: { ...study, sequence: { ...study.sequence, codeMap } }, extract })!
  const usedInTraining = codeMap.hash === study.sequence.codeMap?.hash
  return { name: codeMap.name, usedInTraining, categoryOf: (code) => targets[code] }
}

export function auditRun(job: AuditJob): ReturnType<typeof auditEmbeddings> {
  const { debiased = false, vocabulary } = readModelCard(job.model)
  return auditEmbeddings({
    embeddings: readEmbeddings(job),
    debiased,
    seed: job.seed,
    population: vocabulary.population ?? job.trainingPatients,
    guesses: readGuesses(job.guesses),
    pretraining: job.pretraining,
    familyOf: codeFacts(job).familyOf,
    groupings: job.extract.state === 'deleted' ? [] : job.groupings.map((map) => readGrouping(job, map)),
  })
}
