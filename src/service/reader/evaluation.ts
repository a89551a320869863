// The end of a run: stores each member's prediction, and reads the test patients for the first time.
import { readModelCard } from '../../core/model-files.ts'
import { splitOf } from '../../core/split.ts'
import { fitCoxBaseline } from '../../core/survival/baseline.ts'
import { evenTimes, observedCurves } from '../../core/survival/incidence.ts'
import { CAUSES, curveFromRates, tallyIntervals } from '../../core/survival/intervals.ts'
import { score } from '../../core/survival/score.ts'
import { readTensorFile } from '../../core/tensor-file.ts'
import { completedYears } from '../../shared/days.ts'
import type { Evaluation } from '../../shared/run.ts'
import { writePredictions } from '../../store/prediction-file.ts'
import type { RunFiles } from '../workspace.ts'
import { CURVE_POINTS } from './cohorts.ts'
import { Population, type StudyOnExtract, inSplits } from './population.ts'

/** Each patient's [intervals, causes] rates from the engine's file, by row. */
export function readRates(path: string): (row: number) => Float32Array {
  const { shape, data } = readTensorFile(path).tensors.rates
  const cells = shape[1] * shape[2]
  return (row) => data.subarray(row * cells, (row + 1) * cells) as Float32Array
}

export function evaluateRun({ files, ...request }: StudyOnExtract & { files: RunFiles }): Evaluation {
  const { splitSeed, cohort: rules } = request.study
  const { members } = new Population(request).cohort!
  const [intervals, horizon] = [readModelCard(files.model).intervals!, rules!.horizonDays]
  const { train, validation } = inSplits(members, splitSeed)
  const [ratesOf, coxRiskOf] = [readRates(files.rates), fitCoxBaseline(train, validation, horizon)]

  const predictions = members.map((member, row) => {
    const { record, indexDay, time, status } = member
    const age = record.birth === null ? null : completedYears(record.birth, indexDay)
    const { risk } = curveFromRates(ratesOf(row), intervals).at(-1)!
    const split = splitOf(splitSeed, record.id)
    return {
      id: record.id,
      split,
      indexDay,
      age,
      sex: record.sex,
      time,
      status,
      risk,
      coxRisk: coxRiskOf(member),
      rates: ratesOf(row),
    }
  })
  writePredictions(files.predictions, predictions)

  const test = predictions.filter(({ split }) => split === 'test')
  const byCox = test.map(({ time, status, coxRisk }) => ({ time, status, risk: coxRisk }))
  const { days, events } = tallyIntervals(members, intervals)
  return {
    test: { transformer: score(test, horizon), cox: score(byCox, horizon) },
    intervals,
    observed: observedCurves(members, evenTimes(horizon, CURVE_POINTS)),
    observedRates: days.map((atRisk, place) => (atRisk > 0 ? events[CAUSES * place] / atRisk : null)),
  }
}
