// What `flatten` would give, for questions about a whole cohort that need only a part of it. Several times quicker.
import type { Day } from '../../base/days.ts'
import { type CodeEntry, type PatientRecord, eventKind } from '../../record/record.ts'
import { historyAsOf } from '../history.ts'
import type { Recoding } from '../recoding.ts'
import { type Layout, choose } from './flatten.ts'
import { type Value, covariateValues, latestResults, valuesAsOf } from './values.ts'

type Question<Answer> = (record: PatientRecord, day: Day) => Answer

export type Outliner = {
  names: string[]
  /** In tokens, were nothing cut. `isTrimmed` where the latest visit is too long by itself. */
  size: Question<{ length: number; isTrimmed: boolean }>
  /** The tokens that find room, in no order: `codes` are places in `names`. `length` counts `[CLS]` and `[SEP]` too. */
  shown: Question<{ codes: number[]; covariates: string[]; length: number }>
  /** The covariates, and each test's latest value. */
  latest: Question<Value[]>
}

export function outliner(codes: CodeEntry[], layout: Layout, recoding?: Recoding): Outliner {
  const { sequence, covariates, categories } = layout
  const { maxTokens, kinds, separators } = sequence
  const tokenOf = recoding?.tokenOf
  const names = (recoding?.tokens ?? codes).map(({ code }) => code)
  const isTest = covariates && ((code: number): boolean => codes[code].units !== undefined)
  const undated = (record: PatientRecord): Value[] =>
    covariates?.length ? covariateValues(record, covariates, categories) : []

  // Codes that became one token count once in each group of events: those of one visit on one day.
  const lastGroupWith = new Float64Array(tokenOf ? names.length : 0)
  let group = 0

  /** The places of the events that are in the history. */
  function seenIn({ events }: PatientRecord, day: Day): number[] {
    const seen: number[] = []
    for (let event = 0; event < events.length && events.day(event) <= day; event++) {
      if (
        tokenOf &&
        (event === 0 || events.day(event - 1) < events.day(event) || events.visit(event - 1) !== events.visit(event))
      )
        group++
      if (kinds && !kinds.includes(eventKind(events.flags(event)))) continue
      if (tokenOf && !isTest?.(events.code(event))) {
        const token = tokenOf[events.code(event)]
        if (lastGroupWith[token] === group) continue
        lastGroupWith[token] = group
      }
      seen.push(event)
    }
    return seen
  }

  function eventsByVisit({ events }: PatientRecord, seen: number[]): number[] {
    const counts = new Map<number, number>()
    for (const event of seen) counts.set(events.visit(event), (counts.get(events.visit(event)) ?? 0) + 1)
    return [...counts.values()]
  }

  const lengthOf = (record: PatientRecord, seen: number[]): number =>
    seen.length + undated(record).length + (separators ? Math.max(1, eventsByVisit(record, seen).length) : 1)

  return {
    names,
    size(record, day) {
      const seen = seenIn(record, day)
      const mayBeTrimmed = seen.length >= maxTokens && eventsByVisit(record, seen).some((count) => count >= maxTokens)
      return {
        length: lengthOf(record, seen),
        isTrimmed: mayBeTrimmed && choose(record, day, codes, layout, recoding).fitted.trimmedEvents > 0,
      }
    },
    shown(record, day) {
      const seen = seenIn(record, day)
      const length = lengthOf(record, seen)
      if (length <= maxTokens) {
        // In place: for a whole cohort, making arrays is most of the work.
        for (let at = 0; at < seen.length; at++) {
          const code = record.events.code(seen[at])
          seen[at] = tokenOf ? tokenOf[code] : code
        }
        return { codes: seen, covariates: undated(record).map(({ code }) => code), length }
      }
      const { fitted, shown } = choose(record, day, codes, layout, recoding)
      const tokens: number[] = []
      for (const { events } of fitted.visits) for (const { token } of events) tokens.push(token)
      return {
        codes: tokens,
        covariates: undated(record)
          .slice(0, shown)
          .map(({ code }) => code),
        length: tokens.length + shown + (separators ? Math.max(1, fitted.visits.length) : 1),
      }
    },
    latest(record, day) {
      const valueOf = valuesAsOf(record, day, codes)
      const history = historyAsOf(record.events, day, kinds, tokenOf, isTest)
      return [...undated(record), ...latestResults(history, valueOf).map((event) => valueOf(event)!)]
    },
  }
}
