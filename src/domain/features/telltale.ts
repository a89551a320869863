// Whether one covariate gives the outcome away, as one filled in after the index day would.
import { countBelow } from '../base/arrays.ts'
import type { Sample } from '../cohort/sample.ts'
import { peopleWith } from '../survival/counted.ts'
import { type FollowUp, countStatus } from '../survival/follow-up.ts'
import { concordance } from '../survival/measures/concordance.ts'
import { covariateOf } from './table/covariates.ts'

type Row = FollowUp & { group: number | string | undefined }

/** `c` is Harrell's C of the covariate alone. `isCertain` where nearly everyone with some value of it has the outcome. */
export type Telltale = { c: number; isCertain: boolean }

/** Few whole models reach this. */
const SUSPICIOUS_C = 0.8
const FEWEST_OUTCOMES = 20
const BANDS = 10
const NEARLY_ALL = 0.98
const FEWEST_IN_A_GROUP = 20
/** Where the outcome is commoner than this, a group in which all have it is no surprise. */
const COMMON = 0.7

/** By level, or by tenth of a number. Those without a value are a group too, since that alone can tell. */
function inGroups(training: (Sample & FollowUp)[], name: string): Row[] {
  const values = training.map(({ record }) => covariateOf(record, name))
  const numbers = Float64Array.from(values.filter((value) => typeof value === 'number')).toSorted()
  const bandOf = (value: number): number => Math.floor((BANDS * countBelow(numbers, value)) / numbers.length)
  return training.map(({ time, status }, row) => {
    const value = values[row]
    return { time, status, group: typeof value === 'number' ? bandOf(value) : value }
  })
}

const groupsOf = (rows: Row[]): Map<Row['group'], Row[]> => Map.groupBy(rows, ({ group }) => group)
const rateOf = (rows: Row[]): number => countStatus(rows, 1) / rows.reduce((days, { time }) => days + time, 1)
const shareOf = (rows: Row[]): number => countStatus(rows, 1) / rows.length

/** Groups are ranked on other rows than they are judged on, or a category of many levels would always look good. */
function heldOutC(learning: Row[], judged: Row[]): number {
  const rates = new Map([...groupsOf(learning)].map(([group, rows]) => [group, rateOf(rows)]))
  const overall = rateOf(learning)
  return concordance(judged.map(({ time, status, group }) => ({ time, status, risk: rates.get(group) ?? overall })))
}

/** Undefined where nothing is suspicious, or there are too few outcomes to tell. */
export function telltale(training: (Sample & FollowUp)[], name: string): Telltale | undefined {
  if (peopleWith(training, 1) < FEWEST_OUTCOMES) return undefined
  const rows = inGroups(training, name).toSorted((a, b) => a.status - b.status)
  const even = rows.filter((_, at) => at % 2 === 0)
  const odd = rows.filter((_, at) => at % 2 === 1)
  const c = (heldOutC(even, odd) + heldOutC(odd, even)) / 2
  const isCertain =
    shareOf(rows) < COMMON &&
    [...groupsOf(rows).values()].some((own) => own.length >= FEWEST_IN_A_GROUP && shareOf(own) >= NEARLY_ALL)
  return c >= SUSPICIOUS_C || isCertain ? { c, isCertain } : undefined
}
