// A whole training job: pretraining, then hazards, with progress and checkpoints along the way.
import { readTrainingInputs } from '../core/model-files.ts'
import { occasionally } from '../core/occasionally.ts'
import { readTensorFile, writeTensorFile } from '../core/tensor-file.ts'
import type { TrainingJob, TrainingProgress, TrainingResult } from '../shared/engine-calls.ts'
import { calibrated } from './calibrate.ts'
import { readCheckpoint, writeCheckpoint } from './checkpoint.ts'
import { fit, freshState, stepsPerEpoch, validationLoss } from './fit.ts'
import { type PhasePlan, frequencyBaselineLoss, hazardPlan, pretrainingPlan } from './phases.ts'
import { Trainer } from './trainer.ts'

const DROPOUT = 0.1
const REPORT_EVERY_MS = 250
const CHECKPOINT_EVERY_MS = 3000

export async function train(
  { files, training, seed }: TrainingJob,
  report: (progress: TrainingProgress) => void,
  pace = occasionally,
): Promise<TrainingResult> {
  const { inputs, card } = readTrainingInputs(files.inputs)
  const setting = { inputs, card, training, seed }
  const saved = readCheckpoint(files.checkpoint)
  const result = saved?.result ?? { pretraining: { loss: null, frequencyBaselineLoss: null }, curves: {} }
  const trainerFor = ({ objective, clipNorm, averagedEpochs }: PhasePlan): Trainer => {
    const averagedSteps = averagedEpochs && averagedEpochs * stepsPerEpoch(setting)
    return new Trainer(card.encoder, objective, { seed, dropout: DROPOUT, clipNorm, averagedSteps })
  }

  /** Leaves the best weights in the trainer. */
  async function runPhase(trainer: Trainer, plan: PhasePlan, frequencyBaseline?: number): Promise<void> {
    const resumed = saved?.phase === plan.name ? saved : undefined
    if (resumed) trainer.load(resumed.variables)
    const state = resumed?.state ?? freshState()
    result.curves[plan.name] = Object.assign(state.curves, { frequencyBaseline })

    const started = performance.now()
    let [epoch, tokens] = [0, 0]
    const tell = pace(REPORT_EVERY_MS, () => {
      const tokensPerSecond = (1000 * tokens) / (performance.now() - started)
      report({ phase: plan.name, epoch, epochs: plan.epochs, tokensPerSecond, curves: result.curves })
    })
    const save = pace(CHECKPOINT_EVERY_MS, () => {
      writeCheckpoint(files.checkpoint, { phase: plan.name, state, variables: trainer.state(), result })
    })
    const best = await fit(trainer, plan, setting, state, (epochsDone, stepTokens) => {
      epoch = epochsDone
      tokens += stepTokens
      save()
      tell()
    })
    trainer.load(best)
  }

  if (saved?.phase !== 'hazards') {
    const plan = pretrainingPlan(setting)
    using trainer = trainerFor(plan)
    const baseline = frequencyBaselineLoss(setting)
    await runPhase(trainer, plan, baseline)
    result.pretraining = {
      loss: validationLoss(trainer, plan, setting) ?? null,
      frequencyBaselineLoss: baseline ?? null,
    }
    writeTensorFile(files.encoder, trainer.weights(), { ...card, intervals: undefined })
  }
  if (card.intervals) {
    const plan = hazardPlan(setting, card.intervals)
    using trainer = trainerFor(plan)
    trainer.load(readTensorFile(files.encoder).tensors)
    await runPhase(trainer, plan)
    writeTensorFile(files.model, await calibrated(trainer.weights(), card, inputs), card)
  }
  return result
}
