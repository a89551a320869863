import type { ObservedCurves } from '../../core/survival/incidence.ts'
import { grouped, percent } from '../../shared/words.ts'
import type { Point, XScale } from './series.ts'

const MOST_TICKS = 7

/** Multiples of the first step that gives few enough ticks. */
export function ticksUpTo(end: number, steps: number[]): number[] {
  const step = steps.find((size) => end / size < MOST_TICKS) ?? steps.at(-1)!
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, tick) => tick * step)
}

const exact = (day: number): string => `Day ${grouped(day)}`

/** Days after the index day, labelled in years when there are several. */
export function followUpAxis(horizon: number): XScale {
  if (horizon < 730) {
    return {
      title: 'Days after the index day',
      end: horizon,
      ticks: ticksUpTo(horizon, [1, 2, 5, 10, 15, 30, 60, 120]),
      tick: grouped,
      exact,
    }
  }
  const ticks = ticksUpTo(
    horizon,
    [1, 2, 5, 10, 20].map((years) => years * 365),
  )
  return {
    title: 'Years after the index day',
    column: 'Days after the index day',
    end: horizon,
    ticks,
    tick: (day) => grouped(day / 365),
    exact,
  }
}

export const RISK_AXIS = {
  fromZero: true,
  column: 'Share, from 0 to 1',
  tick: (share: number): string => `${Number((100 * share).toPrecision(3))}%`,
  exact: percent,
}

/** An observed curve from day 0, for as long as anyone is still followed. */
export function observedPoints(curves: ObservedCurves, cause: 'outcome' | 'competing'): Point[] {
  const followed = curves.times.filter((_, at) => at === 0 || curves.atRisk[at - 1] > 0)
  return [{ x: 0, y: 0 }, ...followed.map((x, at) => ({ x, y: curves[cause].estimate[at] }))]
}
