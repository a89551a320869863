// What a journal expects of a fitted clinical model: hazard ratios, splines, the check, missing values and the equation.
import { dot, indices, sum } from '../../base/arrays.ts'
import type { Warning } from '../../base/warning.ts'
import { type NumberTerm, type Placed, type TermsRecipe, numberColumns, placed } from '../../features/terms.ts'
import { type Estimate, Z } from '../../survival/estimate.ts'
import type { Status } from '../../survival/follow-up.ts'
import { type ChiSquare, chiSquare, times, within } from '../../survival/regression/matrices.ts'
import type { CommonDetails } from '../kind.ts'
import type { CauseFit, ClinicalDetails, Counts, Tally } from './details.ts'
import { type EquationPart, equationOf } from './equation.ts'
import { warningsOn } from './findings.ts'
import { definitionOf, shortNumber, titleOf, unitOf } from './words.ts'

export type Ratio = Estimate & { p: number }

/** `term` is for programs, and `title` with `comparison` for people. `ratio` is null where it has no estimate. */
export type RatioRow = { term: string; title: string; comparison: string; ratio: Ratio | null; events?: number }

/** Hazard ratios against `reference`. `overall` tests for any effect, and `bend` for one that is not a straight line. */
export type SplineCurve = {
  title: string
  reference: number
  knots: number[]
  overall: ChiSquare | null
  bend: ChiSquare | null
  points: (Estimate & { at: number })[]
}

export type CauseSummary = {
  cause: 'outcome' | 'death'
  events?: number
  ratios: RatioRow[]
  splines: SplineCurve[]
  /** The last is of all terms together. */
  proportionalHazards: { title: string; test: ChiSquare | null }[]
  equation: EquationPart[]
  isPenalised: boolean
  /** Of the reference patient. `events` fell in the interval that ends on `day`. */
  baseline: { day: number; cumulativeHazard: number; events?: number }[]
  warnings: Warning[]
}

/** `filledWith` is also the reference patient's value, unless that is given. */
export type TermSummary = { title: string; definition: string; missing?: number; filledWith: string; reference: string }

/** Counts are of rows, and absent for a model that came without them. */
export type ClinicalSummary = {
  rows?: number
  horizon: number
  isRobust: boolean
  terms: TermSummary[]
  causes: CauseSummary[]
}

const CURVE_POINTS = 60

/** The estimates of some columns, if all of them have one. */
function estimatesOf({ inference }: CauseFit, columns: number[]): { values: number[]; covariance: number[][] } | null {
  const places = columns.map((column) => inference.columns.indexOf(column))
  if (places.includes(-1)) return null
  return { values: places.map((at) => inference.estimates[at]), covariance: within(inference.covariance, places) }
}

/** Between two patients who differ by `steps` in `columns`. */
function ratioOf(fit: CauseFit, columns: number[], steps = [1]): Ratio | null {
  const own = estimatesOf(fit, columns)
  if (!own) return null
  const log = dot(own.values, steps)
  const variance = dot(steps, times(own.covariance, steps))
  const reach = Z * Math.sqrt(variance)
  const p = chiSquare([log], [[variance]])?.p ?? 1
  return { value: Math.exp(log), low: Math.exp(log - reach), high: Math.exp(log + reach), p }
}

/** A bend that was left out for being collinear counts as zero. */
function splineRatio(fit: CauseFit, term: Placed & NumberTerm, value: number, against: number): Ratio | null {
  const [own, other] = [value, against].map(numberColumns(term))
  const places = indices(own.length).filter((at) => at === 0 || fit.coefficients[term.columns[at]] !== 0)
  return ratioOf(
    fit,
    places.map((at) => term.columns[at]),
    places.map((at) => own[at] - other[at]),
  )
}

function valueRows(fit: CauseFit, term: Placed, levels: Counts[] | undefined, cause: Status): RatioRow[] {
  const { name, columns, source } = term
  const title = titleOf(term)
  if (term.kind === 'category') {
    const [reference, ...others] = term.levels
    const isPlain = 'term' in source || (others.length === 1 && /^no$/i.test(reference) && /^yes$/i.test(others[0]))
    return others.map((level, at) => ({
      term: isPlain ? name : `${name}: ${level}`,
      title,
      comparison: `${level} vs ${reference}`,
      ratio: ratioOf(fit, [columns[at]]),
      events: levels?.[at + 1][cause],
    }))
  }
  const perUnit = 'covariate' in source && term.range.join() === '0,1' ? '1 vs 0' : `per ${unitOf(term)}`
  if (!term.knots) return [{ term: name, title, comparison: perUnit, ratio: ratioOf(fit, columns) }]
  // A spline has no ratio for one unit. Its upper quartile is set against its lower one, as in Harrell's rms.
  const [low, high] = [term.quartiles, term.range].find(([a, b]) => a < b) ?? [term.knots[0], term.knots.at(-1)!]
  const comparison = `${shortNumber(high)} vs ${shortNumber(low)}`
  return [{ term: `${name}: ${high} vs ${low}`, title, comparison, ratio: splineRatio(fit, term, high, low) }]
}

function ratioRows(fit: CauseFit, terms: Placed[], tally: Tally | undefined, cause: Status): RatioRow[] {
  return terms.flatMap((term, place) => {
    const counts = tally?.terms[place]
    const isConstant = fit.findings.some((finding) => finding.kind === 'constant' && finding.term === place)
    const rows = isConstant ? [] : valueRows(fit, term, counts?.levels, cause)
    if (fit.coefficients[term.missingColumn] === 0) return rows
    return rows.concat({
      term: `${term.name}: missing`,
      title: titleOf(term),
      comparison: `missing vs ${valueText(term.typical)}`,
      ratio: ratioOf(fit, [term.missingColumn]),
      events: counts?.missing[cause],
    })
  })
}

const valueText = (value: number | string): string => (typeof value === 'number' ? shortNumber(value) : value)

function splineCurves(fit: CauseFit, terms: Placed[]): SplineCurve[] {
  return terms.flatMap((term) => {
    if (term.kind !== 'number' || !term.knots || !splineRatio(fit, term, term.typical, term.typical)) return []
    const { knots, typical, range } = term
    const [from, to] = range[0] < range[1] ? range : [knots[0], knots.at(-1)!]
    const values = indices(CURVE_POINTS + 1).map((step) => from + ((to - from) * step) / CURVE_POINTS)
    const points = [...new Set([...values.map((value) => Number(value.toPrecision(10))), typical])]
      .toSorted((a, b) => a - b)
      .map((at) => {
        const { value, low, high } = splineRatio(fit, term, at, typical)!
        return { at, value, low, high }
      })
    const testOf = (columns: number[]): ChiSquare | null => {
      const own = estimatesOf(
        fit,
        columns.filter((column) => fit.coefficients[column] !== 0),
      )
      return own && chiSquare(own.values, own.covariance)
    }
    const tests = { overall: testOf(term.columns), bend: testOf(term.columns.slice(1)) }
    return { title: titleOf(term), reference: typical, knots, ...tests, points }
  })
}

/** That a rare level occurs at all says something about someone. */
function withoutRareLevels(term: Placed, levels: Counts[] | undefined, fewest: number): Placed {
  if (term.kind === 'number' || !levels || !('covariate' in term.source)) return term
  let count = 0
  const names = term.levels.map((level, at) => (levels[at][0] < fewest ? `rare level ${++count}` : level))
  return { ...term, levels: names, typical: names[term.levels.indexOf(term.typical)] ?? '' }
}

/** With `fewest`, for a report, counts are of patients and not of rows, and a level that fewer have loses its name. */
export function summarise(
  { fits, isRobust, tally: ofRows, people = ofRows, intervals = [] }: ClinicalDetails & CommonDetails,
  { list = [], isChosen }: TermsRecipe,
  fewest = 1,
): ClinicalSummary {
  const tally = fewest > 1 ? people : ofRows
  const terms = placed(list).map((term, place) => withoutRareLevels(term, tally?.terms[place].levels, fewest))
  const causes = fits.map((fit, place): CauseSummary => {
    const cause = (place + 1) as Status
    // That the usual terms add nothing in some extract is no fault of the study. What is constant is so for both causes.
    const findings = fit.findings.filter(({ kind }) => kind !== 'constant' || (isChosen && cause === 1))
    return {
      cause: cause === 1 ? 'outcome' : 'death',
      events: tally?.all[cause],
      ratios: ratioRows(fit, terms, tally, cause),
      splines: splineCurves(fit, terms),
      proportionalHazards: fit.checks.map(({ term, isFlag, test }) => ({
        title: term === undefined ? 'All terms together' : titleOf(terms[term]) + (isFlag ? ' missing' : ''),
        test,
      })),
      equation: equationOf(fit, terms),
      isPenalised: fit.isPenalised,
      baseline: intervals.map((day, at) => ({
        day,
        cumulativeHazard: sum(fit.hazards.slice(0, at + 1)),
        events: tally?.intervals[at][cause],
      })),
      warnings: warningsOn({ ...fit, findings }, terms, { tally: ofRows, people }, cause),
    }
  })
  return {
    rows: tally?.all[0],
    horizon: intervals.at(-1)!,
    isRobust,
    terms: terms.map((term, place) => ({
      title: titleOf(term),
      definition: definitionOf(term.source),
      missing: tally?.terms[place].missing[0],
      filledWith: valueText(term.typical) || '–',
      reference: valueText(term.kind === 'number' ? term.typical : term.levels[0]),
    })),
    causes: causes.filter(({ baseline }) => baseline.at(-1)!.cumulativeHazard > 0),
  }
}
