// Writes what the engine needs for a run.
import { indices } from '../../core/arrays.ts'
import { describeModel, writeSequences, writeTrainingInputs } from '../../core/model-files.ts'
import { chooseIntervals } from '../../core/survival/intervals.ts'
import type { RunFiles } from '../workspace.ts'
import { Population, type StudyOnExtract } from './population.ts'

export function prepareRun({ files, ...request }: StudyOnExtract & { files: RunFiles }): void {
  const { study } = request
  const population = new Population(request)
  const { train, validation } = population.splits
  const members = population.members
  const followUps = [...members.train, ...members.validation]
  const vocabulary = population.vocabulary()

  const rows = Int32Array.from(indices(train.length + validation.length))
  const inputs = {
    sequences: population.encode([...train, ...validation], vocabulary),
    train: rows.slice(0, train.length),
    validation: rows.slice(train.length),
    time: Int32Array.from(followUps, ({ time }) => time),
    status: Int32Array.from(followUps, ({ status }) => status),
  }
  const intervals = study.cohort && chooseIntervals(members.train, study.cohort.horizonDays)
  writeTrainingInputs(files.inputs, inputs, {
    ...describeModel(study, vocabulary, intervals),
    hasCompetingRisk: study.cohort?.outcome !== 'death',
  })
  if (study.cohort) writeSequences(files.sequences, population.encode(population.subjects, vocabulary))
}
