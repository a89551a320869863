// Training sees dropout and hidden codes, and prediction does not, which shifts the level of every hazard.
import type { ModelCard, TrainingInputs } from '../core/model-files.ts'
import { CAUSES, eventCell, exposure } from '../core/survival/intervals.ts'
import type { HostTensors } from '../core/tensor-file.ts'
import { BASE_RATES } from './model/hazards.ts'
import { followUpOf } from './phases.ts'
import { predictRates } from './predict.ts'

/** Scales each interval's base rates so that training patients are expected to have as many events as they had. */
export async function calibrated(weights: HostTensors, card: ModelCard, inputs: TrainingInputs): Promise<HostTensors> {
  const { data: rates } = await predictRates(card, weights, inputs.sequences)
  const base = weights[BASE_RATES]
  // One event on each side keeps an interval with few or none close to where it was.
  const [observed, expected] = [0, 1].map(() => new Float64Array(base.data.length).fill(1))
  for (const patient of inputs.train) {
    const followUp = followUpOf(inputs, patient)
    const days = exposure(followUp, card.intervals!)
    for (let cell = 0; cell < expected.length; cell++) {
      expected[cell] += rates[patient * expected.length + cell] * days[Math.floor(cell / CAUSES)]
    }
    if (followUp.status !== 0) observed[eventCell(followUp, card.intervals!)]++
  }
  const data = base.data.map((logRate, cell) => logRate + Math.log(observed[cell] / expected[cell]))
  return { ...weights, [BASE_RATES]: { ...base, data } }
}
