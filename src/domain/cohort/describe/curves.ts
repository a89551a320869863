// A cohort's observed curves with their 95% limits, and the numbers that go beneath them.
import { followUpTicks } from '../../base/ticks.ts'
import { sum } from '../../base/arrays.ts'
import { mayRepeat } from '../../survival/counted.ts'
import { Z } from '../../survival/estimate.ts'
import { type FollowUp, tallyDays } from '../../survival/follow-up.ts'
import { evenTimes, observedCurves } from '../../survival/incidence.ts'

export type Estimate = { y: number; low: number; high: number }
type Curve = (Estimate & { x: number })[]

export type CohortCurves = Record<'eventFree' | 'outcome' | 'competing', Curve> & {
  horizon: number
  /** Whether patients have several rows, so that the counts are of index days. */
  countsRows: boolean
  /** On each of `followUpTicks`: those at risk as that day begins, and the others' totals before it. */
  counts: Record<'atRisk' | 'outcomes' | 'deaths' | 'censored', number[]>
}

const MOST_STEPS = 400

/**
 * On the log(−log) scale, which keeps both limits between 0 and 1.
 * @internal
 */
export function withLimits(y: number, se: number): Estimate {
  if (y <= 0 || y >= 1) return { y, low: y, high: y }
  const power = Math.exp((Z * se) / (y * -Math.log(y)))
  return { y, low: y ** power, high: y ** (1 / power) }
}

/** The curves stop on the last day that anyone is followed. With many days of events, they are read on a grid. */
export function cohortCurves(rows: readonly FollowUp[], horizon: number, days = tallyDays(rows)): CohortCurves {
  const last = Math.min(horizon, days.at(-1)!.time)
  const eventDays = days
    .filter(({ time, outcomes, deaths }) => outcomes + deaths > 0 && time < last)
    .map(({ time }) => time)
  const times = [0, ...(eventDays.length < MOST_STEPS ? [...eventDays, last] : evenTimes(last, MOST_STEPS))]
  const observed = observedCurves(rows, times, days)
  const curve = (name: 'eventFree' | 'outcome' | 'competing'): Curve =>
    times.map((x, at) => ({ x, ...withLimits(observed[name].estimate[at], observed[name].se[at]) }))
  const ticks = followUpTicks(horizon)
  const [outcomes, deaths, censored] = (['outcomes', 'deaths', 'censored'] as const).map((what) =>
    ticks.map((tick) => sum(days.filter(({ time }) => time < tick).map((day) => day[what]))),
  )
  const atRisk = ticks.map((_, at) => rows.length - outcomes[at] - deaths[at] - censored[at])
  return {
    horizon,
    countsRows: mayRepeat(rows),
    eventFree: curve('eventFree'),
    outcome: curve('outcome'),
    competing: curve('competing'),
    counts: { atRisk, outcomes, deaths, censored },
  }
}
