// How long the transformer will take, from a few of its real steps.
import { sum } from '../../domain/base/arrays.ts'
import type { Dataset, Recipe } from '../../domain/features/dataset.ts'
import { planBatches } from '../../domain/features/sequences/batches.ts'
import type { FitJob, Phase } from '../../domain/results/engine-calls.ts'
import { hazardPlan } from '../models/transformer/fine-tuning.ts'
import { takeStep } from '../models/transformer/fit.ts'
import { trainingJob } from '../models/transformer/learner.ts'
import { type PhasePlan, type Setting, tokensIn, trainerFor } from '../models/transformer/phases.ts'
import { pretrainingPlan } from '../models/transformer/pretraining.ts'
import { settingOf } from '../models/transformer/train.ts'

/** Places among the batches, from the shortest histories to the longest. The first two are always timed. */
const SAMPLED = [0.1, 0.6, 0.9, 0.3, 0.75, 0.5, 0.97, 0.2]
const SAMPLING_SECONDS = 1.5
/** A pass without gradients costs about this share of a step. */
const VALIDATION_COST = 1 / 3

type Timing = { tokens: number; seconds: number }

/** A step's seconds as a fixed part and a part for each token, by least squares. */
function lineThrough(timings: Timing[]): { fixed: number; perToken: number } {
  const [tokens, seconds] = (['tokens', 'seconds'] as const).map(
    (key) => sum(timings.map((each) => each[key])) / timings.length,
  )
  const spread = sum(timings.map((each) => (each.tokens - tokens) ** 2))
  const slope = sum(timings.map((each) => (each.tokens - tokens) * (each.seconds - seconds))) / spread
  const perToken = slope > 0 && slope * tokens < seconds ? slope : seconds / tokens
  return { fixed: seconds - perToken * tokens, perToken }
}

/** `perToken` is of a pass without gradients. */
function secondsOf(plan: PhasePlan, setting: Setting): { seconds: number; perToken: number } {
  if (plan.epochs === 0) return { seconds: 0, perToken: 0 }
  const { inputs, training } = setting
  const batches = planBatches(inputs.sequences, plan.train, training.batchSize)
  const begun = performance.now()
  using trainer = trainerFor(plan, setting)
  const timed = (rows: number[]): Timing => {
    const started = performance.now()
    takeStep(trainer, plan, setting, rows, { epoch: 0, step: 1, rate: 0 })
    return { tokens: tokensIn(setting, rows), seconds: (performance.now() - started) / 1000 }
  }

  // The most that is ever held at once, which also warms the graph up.
  timed(setting.memory.inParts(inputs.sequences, batches.at(-1)!, setting.card.encoder, (parts) => parts.at(-1)!))
  const starting = (performance.now() - begun) / 1000
  const timings: Timing[] = []
  for (const place of SAMPLED) {
    if (timings.length >= 2 && sum(timings.map(({ seconds }) => seconds)) > SAMPLING_SECONDS) break
    timings.push(timed(batches[Math.floor(place * batches.length)]))
  }
  const { fixed, perToken } = lineThrough(timings)
  const tokens = tokensIn(setting, plan.train) + VALIDATION_COST * tokensIn(setting, plan.validation)
  const perEpoch = fixed * batches.length + perToken * tokens
  return { seconds: starting + plan.epochs * perEpoch, perToken: (VALIDATION_COST * perEpoch) / tokens }
}

/** Test patients, who are not in the dataset, add a quarter; calibrating and blending read some patients again. */
const PASSES_AFTER_TRAINING = 1.5

/** `scoring` is for predicting every patient. */
export function transformerSeconds(
  data: Dataset<'sequences'>,
  job: FitJob & { recipe: Recipe },
): Record<Phase | 'scoring', number> {
  const setting = settingOf(trainingJob(data, job))
  const { intervals } = setting.card
  const pretraining = secondsOf(pretrainingPlan(setting), setting).seconds
  if (!intervals) return { pretraining, hazards: 0, scoring: 0 }
  const { seconds: hazards, perToken } = secondsOf(hazardPlan(setting, intervals), setting)
  const tokens = tokensIn(setting, [...data.train, ...data.validation])
  return { pretraining, hazards, scoring: PASSES_AFTER_TRAINING * perToken * tokens }
}
