// The model that the transformer has to beat: penalised Cox on age, sex and which codes a patient has had.
import type { Member } from '../cohort/cohort.ts'
import { DEMOGRAPHIC_COUNT, demographics } from '../sequence/demographics.ts'
import { type CoxModel, type CoxRow, CoxProblem, absoluteRisk } from './cox.ts'
import { type Status, countStatus } from './follow-up.ts'

/** Strongest first, so that each fit starts near its answer. */
const PENALTIES = [3000, 1000, 300, 100, 30, 10, 3, 1]
const PENALTY_WITHOUT_VALIDATION = 30
/** Just enough to keep age and sex finite when there are few events. */
const DEMOGRAPHIC_PENALTY = 1

function codesBy({ record: { events }, indexDay }: Member): Set<number> {
  const codes = new Set<number>()
  for (let event = 0; event < events.length && events.day(event) <= indexDay; event++) codes.add(events.code(event))
  return codes
}

function tunedFit(train: CoxRow[], validation: CoxRow[], width: number, cause: Status): CoxModel {
  const [problem, heldOut] = [new CoxProblem(train, width, cause), new CoxProblem(validation, width, cause)]
  let best: { model: CoxModel; logLikelihood: number } | undefined
  for (const penalty of countStatus(validation, cause) > 0 ? PENALTIES : [PENALTY_WITHOUT_VALIDATION]) {
    const penalties = new Float64Array(width).fill(penalty).fill(DEMOGRAPHIC_PENALTY, 0, DEMOGRAPHIC_COUNT)
    const model = problem.fit(penalties, best?.model.coefficients)
    const { logLikelihood } = heldOut.evaluate(model.coefficients)
    if (!best || logLikelihood > best.logLikelihood) best = { model, logLikelihood }
  }
  return best!.model
}

/** Fits on training patients, picks each cause's penalty on validation patients, and returns the predictor. */
export function fitCoxBaseline(train: Member[], validation: Member[], horizon: number): (member: Member) => number {
  const columnOf = new Map<number, number>()
  for (const member of train) {
    for (const code of codesBy(member)) if (!columnOf.has(code)) columnOf.set(code, DEMOGRAPHIC_COUNT + columnOf.size)
  }
  const rowOf = (member: Member): CoxRow => {
    const fixed = demographics(member.record, member.indexDay)
    const codes = [...codesBy(member)].flatMap((code) => columnOf.get(code) ?? [])
    const { time, status } = member
    return { time, status, columns: [...fixed.keys(), ...codes], values: [...fixed, ...codes.map(() => 1)] }
  }

  const [trainRows, validationRows] = [train.map(rowOf), validation.map(rowOf)]
  const fit = (cause: Status): CoxModel => tunedFit(trainRows, validationRows, DEMOGRAPHIC_COUNT + columnOf.size, cause)
  const risk = absoluteRisk(fit(1), fit(2), horizon)
  return (member) => risk(rowOf(member))
}
