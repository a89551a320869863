// What each phase of training learns from: its objective, and how patients become a batch for it.
import type { ModelCard, TrainingInputs } from '../core/model-files.ts'
import { type Random, randomStream } from '../core/random.ts'
import { collate } from '../core/sequence/batches.ts'
import { type MaskedBatch, NO_LABEL, maskCodes } from '../core/sequence/masking.ts'
import { FIRST_CODE, UNK } from '../core/sequence/vocabulary.ts'
import type { FollowUp, Status } from '../core/survival/follow-up.ts'
import { baseLogRates } from '../core/survival/intervals.ts'
import type { HostTensors } from '../core/tensor-file.ts'
import type { Phase } from '../shared/engine-calls.ts'
import type { Study } from '../shared/study.ts'
import { maskedCodeLosses } from './model/bert.ts'
import { followUpFeeds, maskedCodeFeeds, patientFeeds } from './model/feeds.ts'
import { hazardLosses, logRates } from './model/hazards.ts'
import type { Objective } from './trainer.ts'

export type PhasePlan = {
  name: Phase
  objective: Objective
  epochs: number
  /** Stop after this many epochs without a better validation loss. */
  patience: number
  peakRate: number
  /** The largest joint norm of a step's gradients. */
  clipNorm: number
  /** Validate and keep a moving average of the weights over about this many epochs, instead of the latest. */
  averagedEpochs?: number
  /** `draw` names the batch's randomness: an epoch, or validation, which is the same every time. */
  batch: (patients: number[], draw: number | 'validation') => { feeds: HostTensors; items: number }
}

export type Setting = { inputs: TrainingInputs; card: ModelCard; training: Study['training']; seed: number }

function masked({ inputs, card, seed }: Setting, patients: number[], draw: number | 'validation'): MaskedBatch {
  const randomFor = (row: number): Random => randomStream(seed, 'mask', draw, patients[row])
  return maskCodes(collate(inputs.sequences, patients), card.vocabulary.codes.length, randomFor)
}

export function pretrainingPlan(setting: Setting): PhasePlan {
  return {
    name: 'pretraining',
    objective: maskedCodeLosses,
    epochs: setting.training.pretrainEpochs,
    // The rate decays to the very end, and most of the gain comes late. The best epoch is still the one kept.
    patience: Infinity,
    peakRate: setting.training.learningRate,
    clipNorm: 1,
    batch(patients, draw) {
      const feeds = maskedCodeFeeds(masked(setting, patients, draw), setting.card.encoder)
      return { feeds, items: feeds.labels.data.length }
    },
  }
}

/** The validation loss of guessing each masked code from its frequency among training tokens. */
export function frequencyBaselineLoss(setting: Setting): number | undefined {
  const { sequences, train, validation } = setting.inputs
  const counts = new Float64Array(setting.card.encoder.vocabularySize)
  for (const patient of train) {
    for (const token of sequences.tokens.subarray(sequences.offsets[patient], sequences.offsets[patient + 1]))
      counts[token]++
  }
  const total = counts.subarray(FIRST_CODE).reduce((all, count) => all + count, 0)
  let [loss, items] = [0, 0]
  for (const patient of validation) {
    for (const label of masked(setting, [patient], 'validation').labels) {
      if (label === NO_LABEL) continue
      loss -= Math.log(counts[label] / total)
      items++
    }
  }
  return items > 0 ? loss / items : undefined
}

export const followUpOf = ({ time, status }: TrainingInputs, patient: number): FollowUp => ({
  time: time[patient],
  status: status[patient] as Status,
})

/** Codes hidden while hazards are fitted. It curbs overfitting, and teaches the model what `[UNK]` means. */
const HIDDEN_CODES = 0.05

export function hazardPlan({ inputs, card, training, seed }: Setting, intervals: number[]): PhasePlan {
  const followUp = (patient: number): FollowUp => followUpOf(inputs, patient)
  const base = baseLogRates([...inputs.train].map(followUp), intervals)
  return {
    name: 'hazards',
    objective: (pass) => hazardLosses(logRates(pass, intervals.length, base)),
    epochs: training.hazardEpochs,
    patience: training.patience,
    peakRate: training.hazardLearningRate,
    // Only against spikes: routine clipping would shrink the batches that have events, and so lower every risk.
    clipNorm: 10,
    averagedEpochs: 1.5,
    batch(patients, draw) {
      const batch = collate(inputs.sequences, patients)
      if (draw !== 'validation') {
        const random = randomStream(seed, 'hide', draw, patients[0])
        batch.tokens = batch.tokens.map((token) => (token >= FIRST_CODE && random() < HIDDEN_CODES ? UNK : token))
      }
      const feeds = patientFeeds(inputs.sequences, patients, card.encoder, batch)
      return { feeds: { ...feeds, ...followUpFeeds(patients.map(followUp), intervals) }, items: patients.length }
    },
  }
}
