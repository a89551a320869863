// Lays a patient's tree of visits out as one row of tokens. Training, prediction and the preview all call this.
import { type Day, completedYears } from '../../shared/days.ts'
import type { Study } from '../../shared/study.ts'
import { randomStream } from '../random.ts'
import type { CodeEntry, PatientRecord } from '../record.ts'
import { type Fitted, type SeenVisit, fitHistory, historyAsOf } from './history.ts'

/** Parallel rows, one entry for each token. `[CLS]` opens the row, and carries 0 in all of them. */
export type FlatSequence = {
  tokens: string[]
  /** Counts from 1. A feature before the encoder, and the index for pooling after it. */
  visitIds: number[]
  /** Completed years; null where unknown. */
  ages: (number | null)[]
  daysBefore: number[]
}

export type Flattened = FlatSequence & { history: SeenVisit[]; fitted: Fitted; droppedVisits: number }

/** Cuts at `day` first, and only then truncates and numbers, so that nothing later can show through. */
export function flatten(
  record: PatientRecord,
  day: Day,
  codes: CodeEntry[],
  { sequence: { maxTokens, longHistories }, seed }: Pick<Study, 'sequence' | 'seed'>,
): Flattened {
  const history = historyAsOf(record.events, day)
  const fitted = fitHistory(history, maxTokens - 1, longHistories, () => randomStream(seed, 'visits', record.id))
  const flat: FlatSequence = { tokens: ['[CLS]'], visitIds: [0], ages: [0], daysBefore: [0] }
  let [agedOn, age]: [Day, number | null] = [NaN, null]
  fitted.visits.forEach((visit, place) => {
    for (const event of visit.events) {
      if (record.birth !== null && event.day !== agedOn) {
        agedOn = event.day
        age = Math.max(0, completedYears(record.birth, event.day))
      }
      flat.tokens.push(codes[event.code].code)
      flat.visitIds.push(place + 1)
      flat.ages.push(age)
      flat.daysBefore.push(day - event.day)
    }
  })
  return { ...flat, history, fitted, droppedVisits: history.length - fitted.visits.length }
}

export type PaddedSequence = FlatSequence & { positions: number[]; mask: number[] }

export function padSequence({ tokens, visitIds, ages, daysBefore }: FlatSequence, length: number): PaddedSequence {
  const padded = <T>(row: T[], filler: T): T[] =>
    Array.from({ length }, (_, at) => (at < row.length ? row[at] : filler))
  return {
    tokens: padded(tokens, '[PAD]'),
    visitIds: padded(visitIds, 0),
    ages: padded(ages, 0),
    positions: padded([...tokens.keys()], 0),
    mask: padded<number>([], 0).fill(1, 0, tokens.length),
    daysBefore: padded(daysBefore, 0),
  }
}
