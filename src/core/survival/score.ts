// How good a set of predicted risks is, allowing for censoring and for death as a competing risk.
import { sum } from '../arrays.ts'
import { uncensoredBefore, weightedMeanError } from './censoring.ts'
import { type Prediction, RiskTally, concordance } from './concordance.ts'
import { countStatus } from './follow-up.ts'
import { type ObservedCurves, evenTimes, observedCurves, observedRisk } from './incidence.ts'

/** Null where the data leave it undefined, as a concordance is without outcomes. */
type Measure = number | null

export type Score = {
  horizon: number
  n: number
  outcomes: number
  competing: number
  observedRisk: Measure
  harrellC: Measure
  unoC: Measure
  auc: Measure
  brier: Measure
  ipa: Measure
  observedOverExpected: Measure
  netBenefit: Record<string, Measure>
  aucSe: Measure
  brierSe: Measure
  curves: ObservedCurves
}

const THRESHOLDS = [0.05, 0.1, 0.2]

const measure = (value: number): Measure => (Number.isFinite(value) ? value : null)

/** The horizon is inclusive, so everyone known to be event-free through it is censored on the day after. */
function cutAtHorizon({ time, status, risk }: Prediction, horizon: number): Prediction {
  const isEventFree = time > horizon || (time === horizon && status === 0)
  return isEventFree ? { time: horizon + 1, status: 0, risk } : { time, status, risk }
}

function areaUnderCurve(rows: Prediction[], weights: number[], horizon: number): { auc: number; se: number } {
  const [cases, controls] = [new RiskTally(rows), new RiskTally(rows)]
  rows.forEach(({ risk, status }, row) => (status === 1 ? cases : controls).add(risk, weights[row]))
  const shares = rows.map(({ status }, row) => weights[row] / (status === 1 ? cases : controls).total)
  const wins = rows.map(({ risk, status }) =>
    status === 1 ? controls.below(risk) / controls.total : 1 - cases.below(risk) / cases.total,
  )
  if (cases.total === 0 || controls.total === 0) return { auc: NaN, se: NaN }
  const auc = sum(rows.map(({ status }, row) => (status === 1 ? shares[row] * wins[row] : 0)))
  const terms = shares.map((share, row) => rows.length * share * (wins[row] - auc))
  return { auc, se: weightedMeanError(rows, terms, horizon) }
}

function netBenefit(rows: Prediction[], threshold: number, horizon: number): number {
  const treated = rows.filter(({ risk }) => risk >= threshold)
  if (treated.length === 0) return 0
  const risk = observedRisk(treated, horizon)
  return (treated.length / rows.length) * (risk - ((1 - risk) * threshold) / (1 - threshold))
}

export function score(predictions: readonly Prediction[], horizon: number, times = evenTimes(horizon, 5)): Score {
  const rows = predictions.map((row) => cutAtHorizon(row, horizon))
  const uncensored = uncensoredBefore(rows)
  const weights = rows.map(({ time, status }) => (status === 0 && time <= horizon ? 0 : 1 / uncensored(time)))
  // Uno's C follows the outcome alone, so its weights count competing deaths as censorings.
  const followed = uncensoredBefore(rows.map(({ time, status }) => ({ time, status: status === 1 ? 1 : 0 })))

  // If follow-up ends in censoring before the horizon, nobody can stand in for those who stayed event-free.
  const isKnown = rows.length > 0 && (rows.some(({ time }) => time > horizon) || uncensored(horizon + 1) > 0)
  const observed = isKnown ? observedRisk(rows, horizon) : NaN
  const squaredErrors = rows.map(({ status, risk }, row) => weights[row] * ((status === 1 ? 1 : 0) - risk) ** 2)
  const brier = isKnown ? sum(squaredErrors) / rows.length : NaN
  const { auc, se: aucSe } = isKnown ? areaUnderCurve(rows, weights, horizon) : { auc: NaN, se: NaN }
  return {
    horizon,
    n: rows.length,
    outcomes: countStatus(rows, 1),
    competing: countStatus(rows, 2),
    observedRisk: measure(observed),
    harrellC: measure(concordance(rows)),
    unoC: measure(concordance(rows, (time) => followed(time) ** -2)),
    auc: measure(auc),
    brier: measure(brier),
    ipa: measure(1 - brier / (observed * (1 - observed))),
    observedOverExpected: measure((observed * rows.length) / sum(rows.map(({ risk }) => risk))),
    netBenefit: Object.fromEntries(
      THRESHOLDS.map((threshold) => [threshold, isKnown ? netBenefit(rows, threshold, horizon) : null]),
    ),
    aucSe: measure(aucSe),
    brierSe: isKnown ? measure(weightedMeanError(rows, squaredErrors, horizon)) : null,
    curves: observedCurves(rows, times),
  }
}
