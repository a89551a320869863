// Corrects the level and the spread of a model's rates, where validation patients show that they are off.
// For each cause: log rate′ = centre + shift + slope · (log rate − centre), with a centre for each interval.
import { indices, sum } from '../base/arrays.ts'
import { minimise } from '../base/minimise.ts'
import { type FollowUp, countStatus } from '../survival/follow-up.ts'
import { mayRepeat, peopleWith } from '../survival/counted.ts'
import { sumByPerson } from '../survival/persons.ts'
import { CAUSES, eventCell, exposure } from './intervals.ts'

type Line = { shift: number; slope: number }

/** With a `trend`, the line is that of the middle interval, and changes by so much from the first to the last. */
export type Correction = Line & { centres: number[]; trend?: Line }

/** For the outcome, then death: the correction, or why there is none. */
export type Recalibration = (Correction | 'tooFew' | 'notNeeded')[]

export const FEWEST_EVENTS_TO_RECALIBRATE = 50
/** The 95th centile of χ² with two degrees of freedom. */
const SIGNIFICANT = 5.991
/** A correction may flatten the ranking, but never reverse it. */
const SLOPES = [0.1, 4]
const BISECTIONS = 40
/** A rate that underflowed to zero has no logarithm. */
const logRate = (rate: number): number => Math.log(Math.max(rate, 1e-30))

const squares = (values: number[]): number => sum(values.map((value) => value ** 2))

/** How many times too large a test is that takes a patient's rows for independent: Rao and Scott's design effect. */
function designEffect(rows: readonly FollowUp[], residuals: number[]): number {
  return mayRepeat(rows) ? Math.max(1, squares(sumByPerson(rows, residuals)) / squares(residuals)) : 1
}

/** From −½ at the first interval to ½ at the last. */
const timeOf = (place: number, intervals: number): number => (intervals > 1 ? place / (intervals - 1) - 0.5 : 0)

/** `expected` is the number of events at the centre, and `distance` the way from it. */
type Cell = { row: number; time: number; expected: number; distance: number; isEvent: boolean }

/**
 * The best line that may change with time, and its gain in log-likelihood over `fixed`. Proportional hazards spread risks
 * too widely at the horizon where predictors matter most early on, as they do after intensive care.
 */
function withTrend(cells: Cell[], fixed: Line): Line & { trend: Line; gain: number } {
  const terms = cells.map(({ time, distance }) => [1, distance, time, time * distance])
  function loss(at: Float64Array): { value: number; gradient: Float64Array } {
    const gradient = new Float64Array(at.length)
    let value = 0
    cells.forEach(({ expected, isEvent }, cell) => {
      const logRatio = terms[cell].reduce((total, term, place) => total + term * at[place], 0)
      const count = expected * Math.exp(logRatio)
      value += count - (isEvent ? logRatio : 0)
      terms[cell].forEach((term, place) => (gradient[place] += (count - Number(isEvent)) * term))
    })
    return { value, gradient }
  }
  const start = Float64Array.of(fixed.shift, fixed.slope, 0, 0)
  const atEvents = terms.filter((_, cell) => cells[cell].isEvent)
  const information = start.map((_, place) => 1 + squares(atEvents.map((own) => own[place])))
  const best = minimise(loss, start, information, 1e-6)
  const [shift, slope, ...trend] = best
  return { shift, slope, trend: { shift: trend[0], slope: trend[1] }, gain: loss(start).value - loss(best).value }
}

function correct(
  rows: readonly FollowUp[],
  rates: ArrayLike<number>,
  intervals: number[],
  cause: number,
  isAskedFor = false,
): Recalibration[number] {
  const ending = cause === 0 ? 1 : 2
  if (peopleWith(rows, ending) < FEWEST_EVENTS_TO_RECALIBRATE) return 'tooFew'
  const events = countStatus(rows, ending)
  const logAt = (row: number, place: number): number =>
    logRate(rates[CAUSES * (row * intervals.length + place) + cause])
  const centres = intervals.map((_, place) => sum(rows.map((__, row) => logAt(row, place))) / rows.length)

  // One cell for each interval that a patient was at risk in.
  const cells: Cell[] = []
  rows.forEach((followUp, row) => {
    exposure(followUp, intervals).forEach((days, place) => {
      if (days === 0) return
      cells.push({
        row,
        time: timeOf(place, intervals.length),
        expected: days * Math.exp(centres[place]),
        distance: logAt(row, place) - centres[place],
        isEvent: eventCell(followUp, intervals) === CAUSES * place + cause,
      })
    })
  })
  const atEvents = sum(cells.filter(({ isEvent }) => isEvent).map(({ distance }) => distance))
  const totals = (slope: number): { total: number; meanDistance: number } => {
    let [total, moment] = [0, 0]
    for (const { expected, distance } of cells) {
      const count = expected * Math.exp(slope * distance)
      total += count
      moment += count * distance
    }
    return { total, meanDistance: moment / total }
  }

  // The Poisson likelihood is concave, and for any slope the best shift makes the expected events equal the observed.
  let [low, high] = SLOPES
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2
    if (totals(middle).meanDistance < atEvents / events) low = middle
    else high = middle
  }
  const shift = Math.log(events / totals(low).total)
  const gain = events * (shift - 1) + low * atEvents - (atEvents - totals(1).total)
  const residuals = rows.map(({ status }) => Number(status === cause + 1))
  for (const { row, expected, distance } of cells) residuals[row] -= expected * Math.exp(shift + low * distance)
  const significant = (SIGNIFICANT * designEffect(rows, residuals)) / 2
  const fixed = { shift, slope: low }
  if (isAskedFor) return { ...fixed, centres }
  const { gain: further, ...changing } = withTrend(cells, fixed)
  const keepsRanking = changing.slope - Math.abs(changing.trend.slope) / 2 >= SLOPES[0]
  if (further > significant && keepsRanking) return { ...changing, centres }
  return gain > significant ? { ...fixed, centres } : 'notNeeded'
}

/** `rates` is [patients, intervals, causes], for validation patients only, in the order of `rows`. */
export function fitRecalibration(
  rows: readonly FollowUp[],
  rates: ArrayLike<number>,
  intervals: number[],
): Recalibration {
  return indices(CAUSES).map((cause) => correct(rows, rates, intervals, cause))
}

/** The same where a correction was asked for, and so needs no test. A cause that the model gives no rate stays so. */
export const fitCorrections = (rows: readonly FollowUp[], rates: Float32Array, intervals: number[]): Recalibration =>
  indices(CAUSES).map((cause) =>
    rates.some((rate, cell) => cell % CAUSES === cause && rate > 0)
      ? correct(rows, rates, intervals, cause, true)
      : 'tooFew',
  )

/** Changes `rates`, which is [patients, intervals, causes], in place. */
export function recalibrate(rates: Float32Array, recalibration: Recalibration = []): void {
  recalibration.forEach((correction, cause) => {
    if (typeof correction === 'string') return
    const { shift, slope, centres, trend = { shift: 0, slope: 0 } } = correction
    for (let cell = cause; cell < rates.length; cell += CAUSES) {
      const place = Math.floor(cell / CAUSES) % centres.length
      const time = timeOf(place, centres.length)
      const distance = logRate(rates[cell]) - centres[place]
      rates[cell] = Math.exp(centres[place] + shift + time * trend.shift + (slope + time * trend.slope) * distance)
    }
  })
}
