// Answers from a finished run's stored predictions.
import { advice } from '../../domain/base/advice.ts'
import { existsSync } from 'node:fs'
import { indices } from '../../domain/base/arrays.ts'
import { Refusal } from '../../domain/base/errors.ts'
import { rowOn } from '../../domain/cohort/index-days.ts'
import type { Sample } from '../../domain/cohort/sample.ts'
import { isInShare } from '../../domain/cohort/splits/split.ts'
import { everythingRead } from '../../domain/features/sequences/flatten.ts'
import { type CurvePoint, curveFromRates } from '../../domain/models/intervals.ts'
import { MODEL_KINDS } from '../../domain/models/kinds.ts'
import type { PatientView, RowChoice } from '../../domain/results/patient-view.ts'
import type { VisitView } from '../../domain/results/previews.ts'
import type { CohortRow, PatientListing, PatientPage } from '../../domain/results/run.ts'
import type { InFold } from '../../domain/survival/folds.ts'
import type { FollowUp } from '../../domain/survival/follow-up.ts'
import { type Cause, observedRates, similarTo } from '../../domain/survival/peers.ts'
import { readRecipe } from '../../store/files/model-files.ts'
import { PredictionFile, type StoredPrediction } from '../../store/prediction-file.ts'
import { flattenerFor } from '../extract/flattener.ts'
import { openExtract } from '../extract/open-extract.ts'
import type { ModelSource } from '../extract/sources.ts'
import { ENCODERS } from '../prepare/features.ts'
import { visitViews } from '../previews/sequences.ts'
import { heldOutOf } from './held-out.ts'

export const NOT_A_MEMBER = `No member of this run's cohort has that id. Ids are matched exactly; ${advice('listMembers')}.`

/** Sorting a large cohort takes a moment, so it is done once for all the pages that scrolling asks for. */
let listed: { key: string; rows: number[] } | undefined

type Query = PatientListing & { offset: number; limit: number }

export function patientPage({
  files,
  model,
  query,
}: Pick<ModelSource, 'files' | 'model'> & { query: Query }): PatientPage {
  using file = new PredictionFile(files.predictions)
  const { offset, limit, ...listing } = query
  const key = JSON.stringify([files.predictions, model, listing])
  if (listed?.key !== key) listed = { key, rows: file.matchingRows(model, listing) }
  return { total: listed.rows.length, patients: file.patientsIn(model, listed.rows.slice(offset, offset + limit)) }
}

function risksOf(curve: CurvePoint[]): Record<Cause, number> {
  return { outcome: curve.at(-1)!.risk, death: curve.at(-1)!.deathRisk }
}

type Peers = { cohort: Record<Cause, number[]>; tested: (FollowUp & Record<Cause, number> & { id: string })[] }

let latest: (Peers & { key: string }) | undefined

/** For a cross-validation's final fit that is everyone, as their own fold predicted them. */
function testedIn(
  file: PredictionFile,
  { files, model, intervals }: ModelSource,
): [CohortRow & InFold, CurvePoint[]][] {
  if (!existsSync(files.folds))
    return Array.from(file.all(model, 'test'), (row) => [row, curveFromRates(row.rates, intervals)])
  const { fold, models, intervals: byFold } = heldOutOf({ files, folds: 'kept' })
  return file
    .members()
    .map((member, row) => [
      { ...member, fold: fold[row] },
      curveFromRates(models[model]!.rates[row], byFold[fold[row] - 1]),
    ])
}

function peersIn(file: PredictionFile, source: ModelSource): Peers {
  const { intervals } = source
  const everyone = file.members()
  return {
    cohort: {
      outcome: observedRates(everyone, 'outcome', intervals),
      death: observedRates(everyone, 'death', intervals),
    },
    tested: testedIn(file, source).map(([{ id, person, time, status, fold }, curve]) => ({
      id,
      person,
      time,
      status,
      fold,
      ...risksOf(curve),
    })),
  }
}

type OnePrediction = ModelSource & RowChoice

/** One for each of the patient's index days. */
export function storedFor(file: PredictionFile, { model, patient }: OnePrediction): StoredPrediction[] {
  const stored = file.ofPatient(model, patient)
  if (stored.length === 0) throw new Refusal(NOT_A_MEMBER)
  return stored
}

export function storedCurve(job: OnePrediction): CurvePoint[] {
  using file = new PredictionFile(job.files.predictions)
  return curveFromRates(rowOn(storedFor(file, job), job.indexDay).rates, job.intervals)
}

export function patientView(job: OnePrediction): PatientView {
  const { files, model, patient, intervals, study, extract } = job
  using file = new PredictionFile(files.predictions)
  const rows = storedFor(file, job)
  const { rates, ...risk } = rowOn(rows, job.indexDay)
  const curve = curveFromRates(rates, intervals)
  const key = `${model} ${files.predictions}`
  if (latest?.key !== key) latest = { key, ...peersIn(file, job) }
  const { cohort } = latest
  const others = latest.tested.filter(({ id }) => id !== patient)
  const beside = (cause: Cause): PatientView['observed'][Cause] => ({
    cohortRates: cohort[cause],
    similar: similarTo(risksOf(curve)[cause], others, cause, intervals),
  })
  const view = {
    ...risk,
    curve,
    indexDays: rows.map(({ indexDay, time, status, risk: own }) => ({ indexDay, time, status, risk: own })),
    wasTrainedOn: risk.split === 'train' && isInShare(study.splitSeed, patient, study.training.share),
    observed: { outcome: beside('outcome'), death: beside('death') },
  }
  if (extract.state === 'deleted') return { ...view, visits: null }
  return {
    ...view,
    visits: visitsRead(job, { record: openExtract(extract).record(patient)!, indexDay: risk.indexDay }),
  }
}

/** A history up to its index day, with what the model reads of it marked. */
export function visitsRead(job: ModelSource, sample: Sample): VisitView[] {
  const { codes } = openExtract(job.extract)
  const recipe = readRecipe(job.files.recipe)
  const { needs } = MODEL_KINDS[job.model]
  if (needs === 'sequences') {
    const flat = flattenerFor(job, recipe.vocabulary)(sample.record, sample.indexDay)
    return visitViews({ history: flat.history, fitted: everythingRead(flat) }, codes)
  }
  const { visits } = ENCODERS[needs].read(job, recipe, sample)
  return visitViews({ history: visits, fitted: { visits, places: indices(visits.length), trimmedEvents: 0 } }, codes)
}
