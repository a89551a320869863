// Table 1: who the members were on their index day, by how their follow-up ended.
import { quantileSorted } from 'd3-array'
import { completedYears } from '../../base/days.ts'
import { compareText, indices, sum } from '../../base/arrays.ts'
import { AGE_GROUPS, NOT_RECORDED, SEX_TITLES, ageGroupOf, groupsPatients } from '../../record/patient-groups.ts'
import type { EventKind } from '../../record/extract.ts'
import { type CodeEntry, eventKind } from '../../record/record.ts'
import { termCovariateNames } from '../../study/clinical-terms.ts'
import { ENTRY_CODE } from '../../record/registry.ts'
import type { Study } from '../../study/study.ts'
import { mayRepeat, patientWeights, sizeOf } from '../../survival/counted.ts'
import type { Member } from '../cohort.ts'
import { type Variable, codeLabel, covariatesOf, measurementsOf } from './baseline-values.ts'

/** One number for each `status`: censored, outcome, competing death. Everyone is their sum. */
export type ByStatus = [censored: number, outcome: number, died: number]
type Quartiles = [lower: number, median: number, upper: number]

/** `weights` are there where patients have several rows. The rule on small counts then judges those instead. */
export type Tally = { counts: ByStatus; weights?: ByStatus }

/** `exclusive` rows add up to the column's patients; the others are each a yes or no. */
export type Characteristic = { title: string; exclusive: boolean; rows: (Tally & { label: string })[] }

/** Null where nobody in the column has a value. */
export type Measure = { title: string; everyone: Quartiles | null; byStatus: (Quartiles | null)[] }

/** Predictors that are numbers, of one kind, each with the members who have no value. */
export type ValueBlock = { title: string; measures: (Measure & { missing: ByStatus; missingWeights?: ByStatus })[] }

export type BaselineTable = {
  /** Of rows, as is every count below. */
  patients: ByStatus
  /** Where patients have several rows: how many people there are in all and in each column, and the rows' weights. */
  repeats?: { people: number; byStatus: ByStatus; weights: ByStatus }
  measures: Measure[]
  values?: ValueBlock[]
  characteristics: Characteristic[]
}

const COMMON_CODES = 10
const MOST_GROUPS = 8

/** By linear interpolation, as R's default. */
function quartiles(values: number[]): Quartiles | null {
  const sorted = [...new Float64Array(values).toSorted()]
  const at = (share: number): number => quantileSorted(sorted, share)!
  return sorted.length > 0 ? [at(0.25), at(0.5), at(0.75)] : null
}

/** Tallies the members at some places. */
type Tallier = (places: number[]) => Tally

function tallierOf(statuses: Uint8Array, weights?: number[]): Tallier {
  return (places) => {
    const tally: Tally = { counts: [0, 0, 0], ...(weights && { weights: [0, 0, 0] }) }
    for (const place of places) {
      tally.counts[statuses[place]]++
      if (weights) tally.weights![statuses[place]] += weights[place]
    }
    return tally
  }
}

/** Without `order`, the largest groups come first and the smallest are merged, but never with those not recorded. */
function grouping(title: string, tally: Tallier, labels: string[], order?: string[]): Characteristic {
  const places = Map.groupBy(indices(labels.length), (place) => labels[place])
  const rows = [...places]
    .map(([label, own]) => Object.assign({ label }, tally(own)))
    .toSorted((a, b) =>
      order
        ? order.indexOf(a.label) - order.indexOf(b.label)
        : sum(b.counts) - sum(a.counts) || compareText(a.label, b.label),
    )
  if (!order && rows.length > MOST_GROUPS) {
    const lacking = rows.filter(({ label }, place) => place >= MOST_GROUPS - 1 && label === NOT_RECORDED)
    const rest = rows.splice(MOST_GROUPS - 1).filter(({ label }) => label !== NOT_RECORDED)
    const merged = tally(rest.flatMap(({ label }) => places.get(label)!))
    rows.push(rest.length > 1 ? { label: `${rest.length} other values`, ...merged } : rest[0], ...lacking)
  }
  return { title, exclusive: true, rows }
}

/** One pass over the events of `kinds`, up to each index day. That a test was done is left to the rows of its values. */
function histories(
  members: Member[],
  codes: CodeEntry[],
  weights?: number[],
  kinds?: EventKind[],
): { visits: number[]; common: Characteristic } {
  const [lastSeenIn, tallies] = [new Int32Array(codes.length).fill(-1), new Int32Array(3 * codes.length)]
  const weighed = new Float64Array(3 * codes.length)
  const visits = members.map(({ record: { events }, indexDay, status }, member) => {
    const seen = new Set<number>()
    for (let event = 0; event < events.length && events.day(event) <= indexDay; event++) {
      if (kinds && !kinds.includes(eventKind(events.flags(event)))) continue
      const code = events.code(event)
      seen.add(events.visit(event))
      if (lastSeenIn[code] === member) continue
      tallies[3 * code + status]++
      if (weights) weighed[3 * code + status] += weights[member]
      lastSeenIn[code] = member
    }
    return seen.size
  })
  const totals = codes.map((_, key) => tallies[3 * key] + tallies[3 * key + 1] + tallies[3 * key + 2])
  const rows = indices(codes.length)
    .filter((key) => totals[key] > 0 && !codes[key].units && codes[key].code !== ENTRY_CODE)
    .toSorted((a, b) => totals[b] - totals[a])
    .slice(0, COMMON_CODES)
    .map((key) => {
      return {
        label: codeLabel(codes[key]),
        counts: [...tallies.subarray(3 * key, 3 * key + 3)] as ByStatus,
        weights: weights && ([...weighed.subarray(3 * key, 3 * key + 3)] as ByStatus),
      }
    })
  return { visits, common: { title: 'Most common codes by the index day', exclusive: false, rows } }
}

/** A median says little about a 0 or a 1, so these are counted as categories are. */
const isNumeric = ({ values }: Variable): boolean =>
  values.some((value) => typeof value === 'number' && value !== 0 && value !== 1)

const peopleIn = (members: Member[]): Omit<NonNullable<BaselineTable['repeats']>, 'weights'> => ({
  people: sizeOf(members).patients,
  byStatus: indices(3).map(
    (status) => sizeOf(members.filter((member) => member.status === status)).patients,
  ) as ByStatus,
})

/** `groups` names the further columns of the patient table to show, and `study` the predictors. */
export function baselineTable(
  members: Member[],
  codes: CodeEntry[],
  groups: string[] = [],
  study?: Study,
): BaselineTable {
  const weights = mayRepeat(members) ? patientWeights(members) : undefined
  const statuses = new Uint8Array(members.map(({ status }) => status))
  const tally = tallierOf(statuses, weights)
  const places = indices(members.length)
  const everyone = tally(places)
  function measure(title: string, values: (number | string | null | undefined)[]): Measure {
    const byStatus: number[][] = [[], [], []]
    for (const place of places) {
      const value = values[place]
      if (typeof value === 'number') byStatus[statuses[place]].push(value)
    }
    return { title, everyone: quartiles(byStatus.flat()), byStatus: byStatus.map(quartiles) }
  }
  const ages = members.map(({ record: { birth }, indexDay }) =>
    birth === null ? null : completedYears(birth, indexDay),
  )
  const observed = members.map(
    ({ record, indexDay }) =>
      indexDay - record.observation.findLast(({ start }) => start !== null && start <= indexDay)!.start!,
  )
  const { visits, common } = histories(members, codes, weights, study?.sequence.kinds)
  const covariates = covariatesOf(members, [
    ...(study?.predictors.covariates ?? []),
    ...termCovariateNames(study?.predictors.clinical),
  ])
  const { variables: measurements, leftOut } = measurementsOf(members, codes, study)
  const block = (title: string, variables: Variable[]): ValueBlock => ({
    title,
    measures: variables.filter(isNumeric).map(({ title: name, values }) => {
      const missing = tally(places.filter((at) => values[at] === undefined))
      return Object.assign(measure(name, values), { missing: missing.counts, missingWeights: missing.weights })
    }),
  })
  const shownGroups = groups.filter(groupsPatients)
  const categories = [
    ...covariates.filter(({ title }) => !shownGroups.includes(title)),
    ...measurements.map(({ title, values }) => ({ title: `${title}, last by the index day`, values })),
  ]
    .filter((variable) => !isNumeric(variable))
    .map(({ title, values }) =>
      grouping(
        title,
        tally,
        values.map((value) => String(value ?? NOT_RECORDED)),
      ),
    )
  return {
    patients: everyone.counts,
    ...(everyone.weights && { repeats: { ...peopleIn(members), weights: everyone.weights } }),
    measures: [
      measure('Age in years', ages),
      measure('Days observed beforehand', observed),
      measure('Visits with a code by the index day', visits),
      measure(
        'Days of follow-up',
        members.map(({ time }) => time),
      ),
    ],
    values: [
      block('Covariates', covariates),
      block(`${leftOut > 0 ? 'Most common measurements' : 'Measurements'}, last by the index day`, measurements),
    ].filter(({ measures }) => measures.length > 0),
    characteristics: [
      grouping(
        'Sex',
        tally,
        members.map(({ record }) => SEX_TITLES[record.sex]),
        Object.values(SEX_TITLES),
      ),
      grouping('Age group', tally, ages.map(ageGroupOf), AGE_GROUPS),
      ...shownGroups.map((column) =>
        grouping(
          column,
          tally,
          members.map(({ record }) => record.groups?.[column] ?? NOT_RECORDED),
        ),
      ),
      ...categories,
      ...(common.rows.length > 0 ? [common] : []),
    ],
  }
}
