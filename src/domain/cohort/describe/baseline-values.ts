// The measurements and covariates that Table 1 describes, with each member's value.
import { displayCode, splitCode } from '../../record/codes.ts'
import type { EventKind } from '../../record/extract.ts'
import { type CodeEntry, eventKind } from '../../record/record.ts'
import { NO_RESULTS } from '../../record/results.ts'
import type { Study } from '../../study/study.ts'
import { resolvePatterns } from '../codes/code-sets.ts'
import { firstResultFrom, lastValue, resultReader } from '../readings.ts'
import type { Sample } from '../sample.ts'
import { covariateOf } from '../value-criteria.ts'

/** A value for each member, or undefined. */
export type Variable = { title: string; values: (number | string | undefined)[] }

/** Beyond those that a criterion or a clinical term names. */
const MOST_MEASUREMENTS = 40

export function codeLabel({ code, title }: CodeEntry): string {
  const spelt = `${splitCode(code)[0]} ${displayCode(code)}`
  return title ? `${title} (${spelt})` : spelt
}

type Series = { code: number; unit: number; patients: number }

/** Each test in each of its units, by how many members have a result by their index day. */
function seriesAmong(members: Sample[]): Series[] {
  const byCode = new Map<number, (Series & { lastSeenIn?: number })[]>()
  members.forEach(({ record: { results }, indexDay }, member) => {
    const end = results ? firstResultFrom(results, indexDay + 1) : 0
    for (let result = 0; result < end; result++) {
      const code = results!.code(result)
      const unit = results!.unit(result)
      const units = byCode.get(code) ?? byCode.set(code, []).get(code)!
      const series = (units[unit] ??= { code, unit, patients: 0 })
      if (series.lastSeenIn !== member) series.patients++
      series.lastSeenIn = member
    }
  })
  return [...byCode.values()].flat().toSorted((a, b) => b.patients - a.patients || a.code - b.code || a.unit - b.unit)
}

function codesOfKinds(members: Sample[], kinds: EventKind[]): Set<number> {
  const found = new Set<number>()
  for (const {
    record: { events },
    indexDay,
  } of members) {
    for (let event = 0; event < events.length && events.day(event) <= indexDay; event++)
      if (kinds.includes(eventKind(events.flags(event)))) found.add(events.code(event))
  }
  return found
}

/** Each member's last value by the index day. `leftOut` counts the rarer measurements, which get no row. */
export function measurementsOf(
  members: Sample[],
  codes: CodeEntry[],
  study?: Study,
): { variables: Variable[]; leftOut: number } {
  const sets = [...(study?.cohort?.criteria ?? []), ...(study?.predictors.clinical ?? [])].flatMap((each) =>
    typeof each === 'object' && 'measurement' in each ? [resolvePatterns(each.measurement, codes).has] : [],
  )
  const isNamed = (code: number): boolean => sets.some((has) => has[code])
  const kinds = study?.sequence.kinds
  const ofKinds = kinds && codesOfKinds(members, kinds)
  const all = seriesAmong(members).filter(({ code }) => !ofKinds || ofKinds.has(code) || isNamed(code))
  const shown = all.filter(({ code }, rank) => rank < MOST_MEASUREMENTS || isNamed(code))
  const readers = shown.map(({ code, unit: place }) => {
    const unit = codes[code].units![place]
    const has = new Uint8Array(codes.length).fill(1, code, code + 1)
    const title = codeLabel(codes[code]) + (unit && `, ${unit}`)
    return { title, code, ...resultReader({ window: [null, 0], unit }, has, codes) }
  })
  const variables = readers.map(({ title }) => ({ title, values: members.map((): number | undefined => undefined) }))
  // Member by member, since a large extract reads each history from the disk.
  const lastSeenIn = new Int32Array(codes.length).fill(-1)
  members.forEach((member, place) => {
    const { results = NO_RESULTS } = member.record
    for (let result = 0; result < results.length; result++) lastSeenIn[results.code(result)] = place
    readers.forEach(({ code, read }, at) => {
      if (lastSeenIn[code] === place) variables[at].values[place] = lastValue(read(member))
    })
  })
  return { variables, leftOut: all.length - shown.length }
}

export const covariatesOf = (members: Sample[], names: string[]): Variable[] =>
  [...new Set(names)].map((title) => ({
    title,
    values: members.map((member) => covariateOf(member, title)),
  }))
