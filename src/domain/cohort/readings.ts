// A patient's results for a set of codes, in one unit and a window of days.
import { mean } from 'd3-array'
import type { Day } from '../base/days.ts'
import type { CodeEntry } from '../record/record.ts'
import type { Results } from '../record/results.ts'
import type { MeasurementCriterion } from '../study/criteria.ts'
import type { Sample } from './sample.ts'

export type Reading = { day: Day; value: number }

/** The place of the first result on or after `day`. */
export function firstResultFrom(results: Results, day: Day): number {
  let at = 0
  let end = results.length
  while (at < end) {
    const middle = (at + end) >>> 1
    if (results.day(middle) < day) at = middle + 1
    else end = middle
  }
  return at
}

/** Of a set's codes, with '' for results that have none. Those of the commonest code come first. */
export const unitsOf = (has: Uint8Array, codes: CodeEntry[]): string[] => [
  ...new Set(
    codes
      .filter((_, key) => has[key])
      .toSorted((a, b) => b.patients - a.patients)
      .flatMap(({ units = [] }) => units),
  ),
]

/** Finds a patient's results in the window, oldest first. Only those in one unit are read: the chosen, or else the first. */
export function resultReader(
  { window: [from, to], unit: chosen }: Pick<MeasurementCriterion, 'window' | 'unit'>,
  has: Uint8Array,
  codes: CodeEntry[],
): { unit: string; read: (sample: Sample) => Reading[] } {
  const unit = chosen ?? unitsOf(has, codes)[0] ?? ''
  const places = new Int32Array(codes.length).map((_, key) => (has[key] ? (codes[key].units?.indexOf(unit) ?? -1) : -1))
  function read({ record: { results }, indexDay }: Sample): Reading[] {
    if (!results) return []
    const readings: Reading[] = []
    const end = firstResultFrom(results, indexDay + (to ?? 0) + 1)
    for (let result = firstResultFrom(results, indexDay + (from ?? -Infinity)); result < end; result++)
      if (places[results.code(result)] === results.unit(result))
        readings.push({ day: results.day(result), value: results.values[result] })
    return readings
  }
  return { unit, read }
}

/** The mean of the last day's results. Rounding drops the error of the sum, which could carry a mean across a limit. */
export function lastValue(readings: Reading[]): number | undefined {
  const last = readings.at(-1)
  if (readings.at(-2)?.day !== last?.day || !last) return last?.value
  const values = readings.filter(({ day }) => day === last.day).map(({ value }) => value)
  return Number(mean(values)!.toPrecision(13))
}
