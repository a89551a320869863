// What really happened to a group of patients, to set beside one patient's prediction.
import { sum } from '../base/arrays.ts'
import { type Estimate, cohortCurves } from '../cohort/describe/curves.ts'
import { type Size, sizeOf } from './counted.ts'
import { type FollowUp, countStatus } from './follow-up.ts'
import { CAUSES, tallyIntervals } from '../models/intervals.ts'

export type Cause = 'outcome' | 'death'

/**
 * `risk` is what was observed in the group, and `predicted` what the model gave its members, or with `byFolds` what their
 * own folds' models did. `beyond` is set where the patient's own risk is far from all of those.
 */
export type Similar = Size & {
  events: number
  risk: (Estimate & { x: number })[]
  rates: number[]
  predicted: { low: number; mean: number; high: number }
  byFolds?: boolean
  beyond?: 'above' | 'below'
}

const STATUS = { outcome: 1, death: 2 } as const

/** Events per day at risk in each interval, for as long as anyone is followed. */
export function observedRates(rows: readonly FollowUp[], cause: Cause, intervals: number[]): number[] {
  const { days, events } = tallyIntervals(rows, intervals)
  return days.flatMap((atRisk, place) => (atRisk > 0 ? [events[CAUSES * place + STATUS[cause] - 1] / atRisk] : []))
}

const SIMILAR_SHARE = 0.1
const [FEWEST_SIMILAR, MOST_SIMILAR] = [50, 1000]
/** In risk. */
const FAR = 0.05

/** The tenth of `others` whose predicted risk is nearest. Null where even the smallest group would be most of them. */
export function similarTo(
  risk: number,
  others: (FollowUp & Record<Cause, number>)[],
  cause: Cause,
  intervals: number[],
): Similar | null {
  if (others.length < 2 * FEWEST_SIMILAR) return null
  const size = Math.min(MOST_SIMILAR, Math.max(FEWEST_SIMILAR, Math.round(SIMILAR_SHARE * others.length)))
  const gaps = Float64Array.from(others, (other) => Math.abs(other[cause] - risk))
  const widest = gaps.toSorted()[size - 1]
  const group = others.filter((_, at) => gaps[at] <= widest)
  const risks = Float64Array.from(group, (other) => other[cause]).toSorted()
  const beyond = risk > risks.at(-1)! + FAR ? 'above' : risk < risks[0] - FAR ? 'below' : undefined
  return {
    ...sizeOf(group),
    events: countStatus(group, STATUS[cause]),
    risk: cohortCurves(group, intervals.at(-1)!)[cause === 'outcome' ? 'outcome' : 'competing'],
    rates: observedRates(group, cause, intervals),
    predicted: { low: risks[0], mean: sum(risks) / risks.length, high: risks.at(-1)! },
    ...(others[0].fold !== undefined && { byFolds: true }),
    ...(beyond && { beyond }),
  }
}
