// Observed curves: Kaplan–Meier for freedom from any event, Aalen–Johansen for each cause.
import { mayRepeat } from './counted.ts'
import { type DayTally, type FollowUp, tallyDays } from './follow-up.ts'
import { curveInfluences } from './incidence-influence.ts'

type Series = { estimate: number[]; se: number[] }
export type ObservedCurves = {
  times: number[]
  atRisk: number[]
  eventFree: Series
  outcome: Series
  competing: Series
}

/** A cause's cumulative incidence, its variance, and its covariance with the event-free share (delta method). */
type Cause = { risk: number; variance: number; covariance: number }

/** With errors that take every row for another patient. */
function curvesOfRows(days: DayTally[], times: number[]): ObservedCurves {
  const series = (): Series => ({ estimate: [], se: [] })
  const curves: ObservedCurves = { times, atRisk: [], eventFree: series(), outcome: series(), competing: series() }
  const record = ({ estimate, se }: Series, value: number, variance: number): void => {
    estimate.push(value)
    se.push(Math.sqrt(Math.max(0, variance)))
  }

  const [outcome, competing]: Cause[] = [0, 1].map(() => ({ risk: 0, variance: 0, covariance: 0 }))
  let [free, freeVariance, next] = [1, 0, 0]
  for (const time of times) {
    for (; next < days.length && days[next].time <= time; next++) {
      const { atRisk, outcomes, deaths } = days[next]
      const stay = 1 - (outcomes + deaths) / atRisk
      const noise = free ** 2 / atRisk
      for (const [cause, hazard] of [[outcome, outcomes / atRisk] as const, [competing, deaths / atRisk] as const]) {
        cause.variance += 2 * hazard * cause.covariance + hazard ** 2 * freeVariance + noise * hazard * (1 - hazard)
        cause.covariance = stay * (cause.covariance + hazard * freeVariance - noise * hazard)
        cause.risk += free * hazard
      }
      freeVariance = stay ** 2 * freeVariance + noise * stay * (1 - stay)
      free *= stay
    }
    curves.atRisk.push((days[next - 1]?.time === time ? days[next - 1] : days[next])?.atRisk ?? 0)
    record(curves.eventFree, free, freeVariance)
    record(curves.outcome, outcome.risk, outcome.variance)
    record(curves.competing, competing.risk, competing.variance)
  }
  return curves
}

/** The curves at each of the ascending `times`, counting events on that day. */
export function observedCurves(rows: readonly FollowUp[], times: number[], days = tallyDays(rows)): ObservedCurves {
  const curves = curvesOfRows(days, times)
  if (!mayRepeat(rows)) return curves
  curveInfluences(rows, times).forEach((influences, at) => {
    for (const name of ['eventFree', 'outcome', 'competing'] as const)
      curves[name].se[at] = Math.sqrt(influences[name].reduce((total, each) => total + each ** 2, 0))
  })
  return curves
}

export const observedRisk = (rows: readonly FollowUp[], time: number): number =>
  curvesOfRows(tallyDays(rows), [time]).outcome.estimate[0]

/** Up to `count` whole days, evenly spaced, ending on the horizon. */
export function evenTimes(horizon: number, count: number): number[] {
  return [...new Set(Array.from({ length: count }, (_, place) => Math.ceil((horizon * (place + 1)) / count)))]
}
