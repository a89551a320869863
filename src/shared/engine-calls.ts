// What the service asks of the engine process. Arrays travel as files; messages stay small.
import type { ListedSequences } from '../core/sequence/sequence-set.ts'
import type { Study } from './study.ts'

export type EngineInfo = { backend: string; tensorflow: string; device: 'cpu' | 'gpu' }

export type Phase = 'pretraining' | 'hazards'

/** `epoch` has a fraction for training losses, which are also taken within epochs. */
export type LossPoint = { epoch: number; loss: number }
export type LossCurves = { train: LossPoint[]; validation: LossPoint[]; bestEpoch?: number; frequencyBaseline?: number }

export type TrainingProgress = {
  phase: Phase
  /** Epochs done, with a fraction. */
  epoch: number
  epochs: number
  tokensPerSecond: number
  curves: Partial<Record<Phase, LossCurves>>
}

/** Null when no validation code happened to be masked. */
export type PretrainingResult = { loss: number | null; frequencyBaselineLoss: number | null }

export type TrainingJob = {
  files: { inputs: string; checkpoint: string; encoder: string; model: string }
  training: Study['training']
  seed: number
}

export type TrainingResult = { pretraining: PretrainingResult; curves: TrainingProgress['curves'] }

export type EngineCalls = {
  describe: (none: null) => Promise<EngineInfo>
  /** Carries on from the checkpoint if there is one. */
  train: (job: TrainingJob, report: (progress: TrainingProgress) => void) => Promise<TrainingResult>
  /** The same for a few sequences, with the model kept loaded: one [intervals, causes] for each. */
  rates: (job: { model: string; sequences: ListedSequences }) => Promise<number[][]>
  /** Writes `rates`: [patients, intervals, causes] events per day. */
  predict: (
    files: { model: string; sequences: string; rates: string },
    report: (share: number) => void,
  ) => Promise<null>
}
