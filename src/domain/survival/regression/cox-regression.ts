// Cox regression on a few dense columns, by Newton's method and with Efron's rule for ties, as R's coxph fits it.
// Unlike the sparse fit in models/cox, it has the information matrix, which intervals and tests come from.
import { dot, indices, sum } from '../../base/arrays.ts'
import type { FollowUp, Status } from '../follow-up.ts'
import { personsOf } from '../persons.ts'
import { type ChiSquare, type Matrix, addOuter, addScaled, chiSquare } from './matrices.ts'
import { invert, square, times, within, zeros } from './matrices.ts'

/** Columns should be centred, and on scales near 1. */
export type DenseRow = FollowUp & { values: number[] }

/** `unbounded` are the columns whose likelihood has no peak. The others' coefficients are then their limits. */
export type Estimates = { coefficients: number[]; covariance: Matrix; unbounded: Set<number> }

type Day = { time: number; leaving: number[]; events: number[] }

/** What one day adds. `ties` has, for each of its events, the risk set that is left and that set's mean. */
type Step = {
  day: Day
  ties: { gone: number; atRisk: number; mean: number[] }[]
  logLikelihood: number
  score: number[]
  information: Matrix
}

type Totals = Pick<Step, 'logLikelihood' | 'score' | 'information'>

const MOST_STEPS = 50
const MOST_HALVINGS = 20
const LEAST_GAIN = 1e-10
/** A coefficient that would still move this far when the likelihood no longer rises is on its way to infinity. */
const STILL_MOVING = 1e-3

class Moments {
  weight = 0
  readonly first: number[]
  readonly second: Matrix

  constructor(width: number) {
    this.first = zeros(width)
    this.second = square(width)
  }

  add(weight: number, values: number[]): void {
    this.weight += weight
    addScaled(this.first, weight, values)
    addOuter(this.second, weight, values)
  }

  addAll(scale: number, { weight, first, second }: Moments): this {
    this.weight += scale * weight
    addScaled(this.first, scale, first)
    this.second.forEach((own, column) => addScaled(own, scale, second[column]))
    return this
  }
}

export class CoxRegression {
  private readonly rows: readonly DenseRow[]
  private readonly width: number
  private readonly cause: Status
  private readonly uncensored?: (time: number) => number
  /** Latest first, so that each day's risk set extends the one before. */
  private readonly days: Day[]

  /**
   * Given the chance of being uncensored before a day, those who had the other event stay in the risk set with that
   * weight, as Fine and Gray have it. Only the coefficients and the baseline are then meaningful.
   */
  constructor(rows: readonly DenseRow[], cause: Status, uncensored?: (time: number) => number) {
    this.cause = cause
    this.uncensored = uncensored
    this.rows = rows
    this.width = rows[0].values.length
    this.days = [...Map.groupBy(indices(rows.length), (row) => rows[row].time)]
      .map(([time, leaving]) => ({ time, leaving, events: leaving.filter((row) => rows[row].status === cause) }))
      .toSorted((a, b) => b.time - a.time)
  }

  /** For each day with an event, those whom the other event took earlier. */
  private lingering(hazardOf: (row: number) => number): Map<Day, Moments> {
    const { rows, width, cause, uncensored } = this
    const byDay = new Map<Day, Moments>()
    if (!uncensored) return byDay
    const taken = new Moments(width)
    for (const day of this.days.toReversed()) {
      if (day.events.length > 0) byDay.set(day, new Moments(width).addAll(uncensored(day.time), taken))
      for (const row of day.leaving) {
        const { status, values } = rows[row]
        if (status !== 0 && status !== cause) taken.add(hazardOf(row) / uncensored(day.time), values)
      }
    }
    return byDay
  }

  /** For the days with an event, latest first. */
  private *steps(coefficients: number[]): Generator<Step> {
    const { rows, width } = this
    const followed = new Moments(width)
    const hazardOf = (row: number): number => Math.exp(dot(rows[row].values, coefficients))
    const lingering = this.lingering(hazardOf)
    for (const day of this.days) {
      for (const row of day.leaving) followed.add(hazardOf(row), rows[row].values)
      if (day.events.length === 0) continue
      const all = lingering.get(day)?.addAll(1, followed) ?? followed
      const tied = new Moments(width)
      for (const row of day.events) tied.add(hazardOf(row), rows[row].values)
      const step: Step = { day, ties: [], logLikelihood: 0, score: zeros(width), information: square(width) }
      for (const [order, row] of day.events.entries()) {
        const gone = order / day.events.length
        const atRisk = all.weight - gone * tied.weight
        const mean = all.first.map((total, column) => (total - gone * tied.first[column]) / atRisk)
        step.ties.push({ gone, atRisk, mean })
        step.logLikelihood += dot(rows[row].values, coefficients) - Math.log(atRisk)
        addScaled(step.score, 1, rows[row].values)
        addScaled(step.score, -1, mean)
        addOuter(step.information, -1, mean)
      }
      const hazard = sum(step.ties.map(({ atRisk }) => 1 / atRisk))
      const spared = sum(step.ties.map(({ atRisk, gone }) => gone / atRisk))
      step.information.forEach((own, column) => {
        addScaled(own, hazard, all.second[column])
        addScaled(own, -spared, tied.second[column])
      })
      yield step
    }
  }

  /** Summed over the days, once for each way of weighting them. */
  private totals(coefficients: number[], weights: ((time: number) => number)[] = [() => 1]): Totals[] {
    const totals = weights.map(() => ({ logLikelihood: 0, score: zeros(this.width), information: square(this.width) }))
    for (const { day, logLikelihood, score, information } of this.steps(coefficients)) {
      for (const [place, total] of totals.entries()) {
        const weight = weights[place](day.time)
        total.logLikelihood += weight * logLikelihood
        addScaled(total.score, weight, score)
        total.information.forEach((own, column) => addScaled(own, weight, information[column]))
      }
    }
    return totals
  }

  /** With every coefficient zero. */
  information(): Matrix {
    return this.totals(zeros(this.width))[0].information
  }

  /** Maximises the log-likelihood less Σ penalty · β² / 2. */
  fit(penalties = zeros(this.width)): Estimates {
    const at = (coefficients: number[]): Totals & { coefficients: number[] } => {
      const [total] = this.totals(coefficients)
      penalties.forEach((penalty, column) => {
        total.logLikelihood -= (penalty * coefficients[column] ** 2) / 2
        total.score[column] -= penalty * coefficients[column]
        total.information[column][column] += penalty
      })
      return { ...total, coefficients }
    }
    const better = (from: ReturnType<typeof at>, move: number[]): ReturnType<typeof at> | undefined => {
      for (let halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        const to = at(from.coefficients.map((value, column) => value + move[column] / 2 ** halvings))
        // The likelihood is concave, so a slope that still rises proves a gain that rounding may hide.
        const isGain = to.logLikelihood >= from.logLikelihood || dot(to.score, move) >= 0
        if (isGain && Number.isFinite(to.logLikelihood + sum(to.information.flat()))) return to
      }
      return undefined
    }
    let here = at(zeros(this.width))
    for (let step = 0; ; step++) {
      const { inverse, dependent } = invert(here.information)
      const move = times(inverse, here.score)
      const there = step < MOST_STEPS && dot(move, here.score) > LEAST_GAIN && better(here, move)
      if (there) {
        here = there
        continue
      }
      const moving = indices(this.width).filter((column) => Math.abs(move[column]) > STILL_MOVING)
      const unbounded = new Set([...moving, ...[...dependent].flat(2)])
      const coefficients = here.coefficients.map((value, column) => value + (unbounded.size > 0 ? 0 : move[column]))
      return { coefficients, covariance: inverse, unbounded }
    }
  }

  /** Each event day's step in the cumulative hazard, where every column is zero. */
  baseline(coefficients: number[]): [day: number, step: number][] {
    return Array.from(this.steps(coefficients), ({ day, ties }) => [
      day.time,
      sum(ties.map(({ atRisk }) => 1 / atRisk)),
    ])
  }

  /** Lin and Wei's sandwich, with each patient's rows summed: coxph with cluster(id). */
  robustCovariance({ coefficients, covariance }: Estimates): Matrix {
    const { rows, width } = this
    const { persons, count } = personsOf(rows)
    const scores = indices(count).map(() => zeros(width))
    const tiesOn = new Map(this.steps(coefficients).map(({ day, ties }) => [day, ties]))
    let hazard = 0
    const meanHazard = zeros(width)
    for (const day of this.days.toReversed()) {
      const ties = tiesOn.get(day) ?? []
      let spared = 0
      const meanSpared = zeros(width)
      const meanOfDay = zeros(width)
      for (const { gone, atRisk, mean } of ties) {
        hazard += 1 / atRisk
        spared += gone / atRisk
        addScaled(meanHazard, 1 / atRisk, mean)
        addScaled(meanSpared, gone / atRisk, mean)
        addScaled(meanOfDay, 1 / ties.length, mean)
      }
      for (const row of day.leaving) {
        const ratio = Math.exp(dot(rows[row].values, coefficients))
        addScaled(scores[persons[row]], -ratio * hazard, rows[row].values)
        addScaled(scores[persons[row]], ratio, meanHazard)
      }
      for (const row of day.events) {
        const ratio = Math.exp(dot(rows[row].values, coefficients))
        addScaled(scores[persons[row]], 1 + ratio * spared, rows[row].values)
        addScaled(scores[persons[row]], -1, meanOfDay)
        addScaled(scores[persons[row]], -ratio, meanSpared)
      }
    }
    const robust = square(width)
    for (const score of scores) addOuter(robust, 1, times(covariance, score))
    return robust
  }

  /**
   * Grambsch and Therneau's score test of whether each group of coefficients drifts over follow-up, with time on the
   * Kaplan–Meier scale: R's cox.zph.
   */
  proportionality(coefficients: number[], groups: number[][]): (ChiSquare | null)[] {
    const scale = new Map<number, number>()
    let atRisk = this.rows.length
    let eventFree = 1
    for (const { time, leaving, events } of this.days.toReversed()) {
      scale.set(time, 1 - eventFree)
      eventFree *= 1 - events.length / atRisk
      atRisk -= leaving.length
    }
    const powers = [0, 1, 2].map((power) => (time: number) => scale.get(time)! ** power)
    const [plain, once, twice] = this.totals(coefficients, powers)
    const { inverse } = invert(plain.information)
    const explained = once.information.map((row) => times(once.information, times(inverse, row)))
    const left = twice.information.map((row, at) => row.map((cell, column) => cell - explained[at][column]))
    // With all events on one day nothing can drift, and only rounding is left.
    const canDrift = (column: number): boolean => left[column][column] > 1e-9 * twice.information[column][column]
    return groups.map((columns) =>
      columns.every(canDrift)
        ? chiSquare(
            columns.map((column) => once.score[column]),
            within(left, columns),
          )
        : null,
    )
  }
}
