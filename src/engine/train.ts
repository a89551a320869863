// A whole training job: pretraining, then hazards, with progress and checkpoints along the way.
import { readTrainingInputs } from '../core/model-files.ts'
import { readTensorFile, writeTensorFile } from '../core/tensor-file.ts'
import type { TrainingJob, TrainingProgress, TrainingResult } from '../shared/engine-calls.ts'
import { readCheckpoint, writeCheckpoint } from './checkpoint.ts'
import { fit, freshState, validationLoss } from './fit.ts'
import { type PhasePlan, frequencyBaselineLoss, hazardPlan, pretrainingPlan } from './phases.ts'
import { Trainer } from './trainer.ts'

const DROPOUT = 0.1
const CLIP_NORM = 1
const REPORT_EVERY_MS = 250
const CHECKPOINT_EVERY_MS = 3000

/** Calls `work` no more often than `everyMs`, nor so often that it takes over a twentieth of the time. */
function occasionally(everyMs: number, work: () => void): () => void {
  let due = 0
  return () => {
    const started = performance.now()
    if (started < due) return
    work()
    due = performance.now() + Math.max(everyMs, 19 * (performance.now() - started))
  }
}

export async function train(
  { files, training, seed }: TrainingJob,
  report: (progress: TrainingProgress) => void,
): Promise<TrainingResult> {
  const { inputs, card } = readTrainingInputs(files.inputs)
  const setting = { inputs, card, training, seed }
  const saved = readCheckpoint(files.checkpoint)
  const result = saved?.result ?? { pretraining: { loss: null, frequencyBaselineLoss: null }, curves: {} }
  const trainerFor = ({ objective }: PhasePlan): Trainer =>
    new Trainer(card.encoder, objective, { seed, dropout: DROPOUT, clipNorm: CLIP_NORM })

  /** Leaves the best weights in the trainer. */
  async function runPhase(trainer: Trainer, plan: PhasePlan, frequencyBaseline?: number): Promise<void> {
    const resumed = saved?.phase === plan.name ? saved : undefined
    if (resumed) trainer.load(resumed.variables)
    const state = resumed?.state ?? freshState()
    result.curves[plan.name] = Object.assign(state.curves, { frequencyBaseline })

    const started = performance.now()
    let [epoch, tokens] = [0, 0]
    const tell = occasionally(REPORT_EVERY_MS, () => {
      const tokensPerSecond = (1000 * tokens) / (performance.now() - started)
      report({ phase: plan.name, epoch, epochs: plan.epochs, tokensPerSecond, curves: result.curves })
    })
    const save = occasionally(CHECKPOINT_EVERY_MS, () => {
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
    writeTensorFile(files.model, trainer.weights(), card)
  }
  return result
}
