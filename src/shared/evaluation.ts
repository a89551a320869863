// How well a finished run did.
import type { ObservedCurves } from '../core/survival/incidence.ts'
import type { Score } from '../core/survival/score.ts'

export type Evaluation = {
  test: { transformer: Score; cox: Score }
  /** The last day of each hazard interval. */
  intervals: number[]
  /** What happened to the whole cohort: its curves, and its outcomes per day at risk in each interval. */
  observed: ObservedCurves
  observedRates: (number | null)[]
}
