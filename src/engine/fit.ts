// The training loop, the same for both phases. All that it needs to carry on is in `FitState` and the trainer.
import { setImmediate as yieldToEvents } from 'node:timers/promises'
import { randomStream } from '../core/random.ts'
import { planBatches } from '../core/sequence/batches.ts'
import type { HostTensors } from '../core/tensor-file.ts'
import type { LossCurves } from '../shared/engine-calls.ts'
import type { PhasePlan, Setting } from './phases.ts'
import type { Trainer } from './trainer.ts'

export type FitState = {
  /** Batches done, over all epochs. */
  step: number
  /** Training loss since the curve's last point. */
  pending: { loss: number; items: number }
  curves: LossCurves
  /** The weights of `curves.bestEpoch`. */
  best?: HostTensors
}

export const freshState = (): FitState => ({
  step: 0,
  pending: { loss: 0, items: 0 },
  curves: { train: [], validation: [] },
})

const WARM_UP = 0.1
const CURVE_POINTS = 60

export const DIVERGED =
  'Training diverged: the loss is no longer a number. Start a new run with a lower learning rate, such as a tenth of this one.'

export const stepsPerEpoch = ({ inputs, training }: Setting): number =>
  Math.ceil(inputs.train.length / training.batchSize)

/** Linear warm-up, then cosine decay. `step` counts from 1. */
export function learningRate(peak: number, step: number, steps: number): number {
  const warmUp = Math.ceil(WARM_UP * steps)
  return step <= warmUp
    ? (peak * step) / warmUp
    : (peak * (1 + Math.cos((Math.PI * (step - warmUp)) / (steps - warmUp + 1)))) / 2
}

/** The mean loss on validation patients; undefined if they offer nothing to score. */
export function validationLoss(trainer: Trainer, plan: PhasePlan, { inputs, training }: Setting): number | undefined {
  let [loss, items] = [0, 0]
  for (const patients of planBatches(inputs.sequences, [...inputs.validation], training.batchSize)) {
    const batch = plan.batch(patients, 'validation')
    if (batch.items > 0) loss += trainer.totalLoss(batch.feeds)
    items += batch.items
  }
  if (!Number.isFinite(loss)) throw new Error(DIVERGED)
  return items > 0 ? loss / items : undefined
}

function closeEpoch(trainer: Trainer, state: FitState, epoch: number, loss: number | undefined): void {
  const { curves } = state
  const isBest = loss === undefined || curves.validation.every((earlier) => loss < earlier.loss)
  if (loss !== undefined) curves.validation.push({ epoch, loss })
  if (!isBest) return
  curves.bestEpoch = epoch
  state.best = trainer.weights()
}

/** Trains until the epochs or the patience run out, and returns the weights that did best on validation patients. */
export async function fit(
  trainer: Trainer,
  plan: PhasePlan,
  setting: Setting,
  state: FitState,
  afterStep: (epochsDone: number, tokens: number) => void,
): Promise<HostTensors> {
  const { inputs, training, seed } = setting
  const perEpoch = stepsPerEpoch(setting)
  const steps = perEpoch * plan.epochs

  for (let epoch = Math.floor(state.step / perEpoch); epoch < plan.epochs; epoch++) {
    if (epoch - (state.curves.bestEpoch ?? 0) >= plan.patience) break
    const order = randomStream(seed, plan.name, 'order', epoch)
    const batches = planBatches(inputs.sequences, [...inputs.train], training.batchSize, order)
    for (const patients of batches.slice(state.step % perEpoch)) {
      const { feeds, items } = plan.batch(patients, epoch)
      const step = ++state.step
      const loss = items > 0 ? trainer.step(feeds, items, step, learningRate(plan.peakRate, step, steps)) : 0
      if (!Number.isFinite(loss)) throw new Error(DIVERGED)

      state.pending = { loss: state.pending.loss + loss * items, items: state.pending.items + items }
      if ((step % Math.ceil(steps / CURVE_POINTS) === 0 || step === steps) && state.pending.items > 0) {
        state.curves.train.push({ epoch: step / perEpoch, loss: state.pending.loss / state.pending.items })
        state.pending = { loss: 0, items: 0 }
      }
      if (step % perEpoch === 0)
        trainer.withAverage(() => closeEpoch(trainer, state, epoch + 1, validationLoss(trainer, plan, setting)))
      afterStep(step / perEpoch, feeds.tokens.data.length)
      await yieldToEvents() // lets the process notice that its parent has gone
    }
  }
  return state.best ?? trainer.weights()
}
