import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { indices } from '../../src/domain/base/arrays.ts'
import { similarNote } from '../../src/domain/present/patient-words.ts'
import { observedRates, similarTo } from '../../src/domain/survival/peers.ts'
import { remover } from '../../src/domain/models/removal.ts'
import { flatten } from '../../src/domain/features/sequences/flatten.ts'
import { curveFromRates } from '../../src/domain/models/intervals.ts'
import { startingDays } from '../../src/domain/cohort/trajectory.ts'
import { riskPoints } from '../../src/renderer/patients/curves.ts'
import { parseStudy } from '../../src/domain/study/study.ts'
import { expectClose } from '../support/numbers.ts'
import { CODES, recordOf } from '../support/records.ts'

const eventLists = fc.uniqueArray(fc.tuple(fc.integer({ min: -9, max: 9 }), fc.nat(5), fc.nat(4)), {
  selector: String,
  maxLength: 30,
  size: 'max',
})

test('later days stop before an outcome or a death, and with the last day observed', () => {
  const { events } = recordOf({ events: [-3, 2, 2, 5, 9].map((day, code) => [day, code]) })
  expect([0, 1, 2].map((status) => startingDays(events, 0, { time: 5, status }))).toEqual([
    [0, 2, 5],
    [0, 2],
    [0, 2],
  ])
})

test('deleting later events changes none of the days before them, even within one visit', async () => {
  const daysOf = (events) => startingDays(recordOf({ events }).events, 0, { time: 20, status: 0 })
  const holds = fc.property(eventLists, fc.nat(9), (events, cut) => {
    expect(daysOf(events.filter(([day]) => day <= cut))).toEqual(daysOf(events).filter((day) => day <= cut))
  })
  await fc.assert(holds, { seed: 1 })
})

test('a removal takes out just what it names, and lets no dropped visit in', async () => {
  const holds = fc.property(
    eventLists,
    fc.constantFrom('recent', 'sample'),
    fc.nat(5),
    (events, longHistories, code) => {
      const study = parseStudy({ version: 1, extract: 'x', sequence: { maxTokens: 9, longHistories } })
      const read = (record) => {
        const { tokens, daysBefore, visitIds } = flatten(record, 4, CODES, study)
        return tokens.map((token, at) => ({ event: `${token} ${daysBefore[at]}`, visit: visitIds[at] }))
      }
      const sorted = (tokens) => tokens.map(({ event }) => event).toSorted()
      const record = recordOf({ events })
      const [whole, keeping] = [read(record), remover(record, flatten(record, 4, CODES, study).fitted.visits)]
      expect(read(keeping(() => true))).toEqual(whole)
      expect(sorted(read(keeping((_, visit) => visit !== 0)))).toEqual(sorted(whole.filter(({ visit }) => visit !== 1)))
      expect(sorted(read(keeping(({ token }) => token !== code)))).toEqual(
        sorted(whole.filter(({ event }) => !event.startsWith(CODES[code].code))),
      )
    },
  )
  await fc.assert(holds, { seed: 1 })
})

test("a group's observed curve and hazard can be checked on paper", () => {
  const rows = [
    [2, 1],
    [3, 2],
    [4, 0],
    [8, 1],
    [10, 0],
  ].map(([time, status]) => ({ time, status }))
  // Days at risk: 1.5 + 2.5 + 4 + 5 + 5 in the first interval, and 2.5 + 5 in the second.
  const many = indices(20).flatMap(() => rows.map((row) => ({ ...row, outcome: 0.5, death: 0.5 })))
  const [outcome, death] = ['outcome', 'death'].map((cause) => similarTo(0.5, many, cause, [5, 10]))
  expectClose([...observedRates(rows, 'outcome', [5, 10]), ...death.rates], [1 / 18, 1 / 7.5, 1 / 18, 0], 1e-12)
  expectClose([outcome.risk.at(-1).y, death.risk.at(-1).y], [1 / 5 + 3 / 5 / 2, 1 / 5], 1e-12)
})

test('similar patients are the nearest in predicted risk of that cause', () => {
  const others = indices(600).map((at) => ({ outcome: at / 1000, death: 1 - at / 1000, time: 5, status: +(at >= 315) }))
  expect(similarTo(0.3004, others, 'outcome', [10])).toMatchObject({
    patients: 60,
    events: 16,
    predicted: { low: 0.271, high: 0.33 },
  })
  expect(similarTo(1, others, 'death', [10]).predicted.low).toBeCloseTo(0.941, 12)
  expect(similarTo(0.3, others.slice(0, 99), 'outcome', [10])).toBeNull()
})

test("the note says when the group was chosen by the folds' risks, and when no tested risk is near the patient's", () => {
  const others = indices(600).map((at) => ({ outcome: 0.2 + at / 2000, death: 0, time: 5, status: at % 2 }))
  const note = (risk, group = others) => similarNote(similarTo(risk, group, 'outcome', [10]))
  expect(note(0.52)).toMatch(/60 other test patients nearest in predicted risk \(.*\), with 30 events\.$/)
  expect(note(0.92)).toContain("This patient's risk is far above all of theirs")
  expect(note(0.1)).toContain('far below')
  const inFolds = others.map((other, at) => ({ ...other, fold: 1 + (at % 5) }))
  expect(note(0.3, inFolds)).toContain('other patients nearest by the risk that their own fold gave them')
})

test('a curve drawn within an interval is what shorter intervals with the same rates give', () => {
  const drawn = riskPoints(curveFromRates([0.01, 0.03, 0.2, 0], [40, 42]), 'outcome')
  const fine = curveFromRates([...indices(4).flatMap(() => [0.01, 0.03]), 0.2, 0, 0.2, 0], [10, 20, 30, 40, 41, 42])
  expectClose(
    drawn.slice(1).flatMap(({ x, y }) => [x, y]),
    fine.flatMap(({ day, risk }) => [day, risk]),
    1e-12,
  )
})
