// The smoothed calibration curve of Austin, Harrell and van Klaveren (2020; 2022 for competing risks): a Fine–Gray
// regression, which without deaths is Cox's, on a spline with three knots of the complementary log-log of risk.
import { deviation, mean, quantileSorted } from 'd3-array'
import { dot, indices, sum } from '../../base/arrays.ts'
import { uncensoredBefore } from '../censoring.ts'
import { CoxRegression } from '../regression/cox-regression.ts'
import { knotsFor, splineBasis } from '../regression/cubic-spline.ts'
import type { AtHorizon } from './horizon.ts'

/** Of the distances between each patient's risk and the curve: their mean, median and 90th centile. */
export type CalibrationErrors = { ici: number; e50: number; e90: number }

export type SmoothCalibration = CalibrationErrors & { curve: { predicted: number; observed: number }[] }

/** Bars of equal `width`, from a risk of 0 up. */
export type RiskHistogram = { width: number; patients: number[] }

/** Risks of exactly 0 or 1 have no log-log. */
const LEAST_RISK = 1e-6
/** The curve is drawn on round risks, and not out to the extremes, which are single patients. */
const STEPS = 50
const TAIL = 0.01

const logLog = (risk: number): number => Math.log(-Math.log1p(-Math.min(1 - LEAST_RISK, Math.max(LEAST_RISK, risk))))

/** 1, 2 or 5 times a power of ten, of which at most `STEPS` reach `highest`. */
function stepUpTo(highest: number): number {
  const least = Math.max(highest, LEAST_RISK) / STEPS
  const power = 10 ** Math.floor(Math.log10(least))
  return power * [1, 2, 5, 10, 20].find((times) => times * power >= least)!
}

/** Null where all risks are equal, nobody reaches the horizon, or the regression has no finite answer. */
export function smoothCalibration({ rows, isKnown }: AtHorizon, risks: number[]): SmoothCalibration | null {
  const sorted = risks.toSorted((a, b) => a - b)
  const scores = sorted.map(logLog)
  if (!isKnown || scores[0] === scores.at(-1)) return null
  const basis = splineBasis(knotsFor(scores, 3))
  const centre = basis(mean(scores)!)
  const scale = deviation(scores)!
  const columnsAt = (risk: number): number[] => basis(logLog(risk)).map((value, at) => (value - centre[at]) / scale)
  const regression = new CoxRegression(
    rows.map(({ time, status }, row) => ({ time, status, values: columnsAt(risks[row]) })),
    1,
    uncensoredBefore(rows),
  )
  const { coefficients, unbounded } = regression.fit()
  if (unbounded.size > 0) return null
  const hazard = sum(regression.baseline(coefficients).map(([, step]) => step))
  const observedAt = (risk: number): number => -Math.expm1(-hazard * Math.exp(dot(columnsAt(risk), coefficients)))

  const errors = risks.map((risk) => Math.abs(observedAt(risk) - risk)).toSorted((a, b) => a - b)
  const [from, to] = [TAIL, 1 - TAIL].map((share) => quantileSorted(sorted, share)!)
  const step = stepUpTo(to) / 2
  const curve = indices(2 * STEPS + 1)
    .map((place) => Number((place * step).toPrecision(12)))
    .filter((predicted) => predicted >= from && predicted <= to)
    .map((predicted) => ({ predicted, observed: observedAt(predicted) }))
  return { ici: mean(errors)!, e50: quantileSorted(errors, 0.5)!, e90: quantileSorted(errors, 0.9)!, curve }
}

/**
 * Each count is rounded down to a multiple of `fewest`, so that no difference from another table is exact. `persons` says
 * whose each row is: a bar of fewer people is left out, however many rows they have.
 */
export function riskHistogram(risks: number[], fewest = 1, persons?: ArrayLike<number>): RiskHistogram {
  const sorted = risks.toSorted((a, b) => a - b)
  const width = stepUpTo(quantileSorted(sorted, 1 - TAIL)!) * (fewest > 1 ? 2 : 1)
  const bars = Math.min(2 * STEPS, Math.ceil(1 / width))
  const counts = indices(bars).fill(0)
  const people = indices(bars).map(() => new Set<number>())
  risks.forEach((risk, row) => {
    const bar = risk === 1 ? Math.ceil(1 / width) - 1 : Math.floor(risk / width)
    if (bar >= bars) return
    counts[bar]++
    if (people[bar].size < fewest) people[bar].add(persons?.[row] ?? row)
  })
  const patients = counts.map((count, bar) => (people[bar].size < fewest ? 0 : count - (count % fewest)))
  return { width, patients: patients.slice(0, patients.findLastIndex(Boolean) + 1) }
}
