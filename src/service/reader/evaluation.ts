// The end of a run: stores each member's prediction, and reads the test patients for the first time.
import { readModelCard } from '../../core/model-files.ts'
import { type BaselineName, baselineRisks } from '../../core/survival/baseline.ts'
import type { FollowUp } from '../../core/survival/follow-up.ts'
import { AtHorizon } from '../../core/survival/horizon.ts'
import { evenTimes, observedCurves } from '../../core/survival/incidence.ts'
import { CAUSES, curveFromRates, tallyIntervals } from '../../core/survival/intervals.ts'
import { differences, measure } from '../../core/survival/measures.ts'
import { type Score, score } from '../../core/survival/score.ts'
import { readTensorFile } from '../../core/tensor-file.ts'
import { completedYears } from '../../shared/days.ts'
import { BASELINE_TITLES, verdictOn } from '../../shared/evaluation-words.ts'
import { type Evaluation, FEWEST_OUTCOMES_TO_SCORE } from '../../shared/run.ts'
import { writePredictions } from '../../store/prediction-file.ts'
import type { RunFiles } from '../workspace.ts'
import { fitOn, storeBaselines } from './baselines.ts'
import { CURVE_POINTS } from './cohorts.ts'
import { openExtract } from './open-extract.ts'
import { Population, type StudyOnExtract } from './population.ts'

/** Each patient's [intervals, causes] rates from the engine's file, by row. */
function readRates(path: string): (row: number) => Float32Array {
  const { shape, data } = readTensorFile(path).tensors.rates
  const cells = shape[1] * shape[2]
  return (row) => data.subarray(row * cells, (row + 1) * cells) as Float32Array
}

function judge(
  rows: FollowUp[],
  risks: Record<'transformer' | BaselineName, number[]>,
  horizon: number,
): Pick<Evaluation, 'test' | 'verdict'> {
  const scoreOf = (own: number[]): Score =>
    score(
      rows.map(({ time, status }, row) => ({ time, status, risk: own[row] })),
      horizon,
    )
  const test = { transformer: scoreOf(risks.transformer), cox: scoreOf(risks.cox), clinical: scoreOf(risks.clinical) }
  if (test.transformer.outcomes < FEWEST_OUTCOMES_TO_SCORE) return { test, verdict: [] }
  const at = new AtHorizon(rows, horizon)
  const transformer = measure(at, risks.transformer)
  const verdict = (['cox', 'clinical'] as const).map((name) =>
    verdictOn({ title: BASELINE_TITLES[name], differences: differences(transformer, measure(at, risks[name])) }),
  )
  return { test, verdict }
}

export function evaluateRun({ files, ...request }: StudyOnExtract & { files: RunFiles }): Evaluation {
  const population = new Population(request)
  const [{ members }, { codes }] = [population.cohort!, openExtract(request.extract)]
  const [intervals, horizon] = [readModelCard(files.model).intervals!, request.study.cohort!.horizonDays]
  const [ratesOf, baselines] = [readRates(files.rates), fitOn(request, population)]
  storeBaselines(files, baselines)

  const coxRisks = baselineRisks(baselines, 'cox', members, codes, horizon)
  const predictions = members.map((member, row) => {
    const { record, indexDay, time, status } = member
    const age = record.birth === null ? null : completedYears(record.birth, indexDay)
    const { risk } = curveFromRates(ratesOf(row), intervals).at(-1)!
    const split = population.splitOf(member)
    return {
      id: record.id,
      split,
      indexDay,
      age,
      sex: record.sex,
      time,
      status,
      risk,
      coxRisk: coxRisks[row],
      rates: ratesOf(row),
    }
  })
  writePredictions(files.predictions, predictions)

  const tested = members.filter((_, row) => predictions[row].split === 'test')
  const own = predictions.filter(({ split }) => split === 'test')
  const risks = {
    transformer: own.map(({ risk }) => risk),
    cox: own.map(({ coxRisk }) => coxRisk),
    clinical: baselineRisks(baselines, 'clinical', tested, codes, horizon),
  }
  const { days, events } = tallyIntervals(members, intervals)
  return {
    ...judge(tested, risks, horizon),
    intervals,
    observed: observedCurves(members, evenTimes(horizon, CURVE_POINTS)),
    observedRates: days.map((atRisk, place) => (atRisk > 0 ? events[CAUSES * place] / atRisk : null)),
  }
}
