import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { searchCodes } from '../../../src/core/cohort/code-search.ts'
import { buildCohort } from '../../../src/core/cohort/cohort.ts'
import { completedYears, dayFromIso, isoDate } from '../../../src/shared/days.ts'
import { parseStudy } from '../../../src/shared/study.ts'
import { CODES, recordOf } from '../../support/records.ts'

const [A, B, C] = [0, 1, 2]

function cohortOf(patients, rules) {
  const { cohort } = parseStudy({
    version: 1,
    extract: 'x',
    cohort: { index: ['LOCAL:A'], outcome: ['LOCAL:B'], horizonDays: 30, ...rules },
  })
  return buildCohort(patients.map(recordOf), CODES, cohort)
}

/** [index day, time, status] for a member; otherwise the step that excluded them. */
function fate(patient, rules) {
  const {
    members: [member],
    counts,
  } = cohortOf([patient], rules)
  return member
    ? [member.indexDay, member.time, member.status]
    : counts.attrition.find(({ patients }) => patients === 0).step
}

const stay = (start, end) => [start, end, 'inpatient']
const readmission = { index: 'discharge', outcome: 'admission' }

test('a transfer is no readmission, but a stay from the next day is', () => {
  expect(
    fate({ visits: [stay(0, 5), stay(5, 8), stay(6, 7), [9, 9, 'emergency'], stay(20, 21)] }, readmission),
  ).toEqual([8, 12, 1])
  expect(fate({ visits: [stay(0, 5), stay(6, 8)] }, readmission)).toEqual([5, 1, 1])
})

test('a patient must outlive the discharge by a day', () => {
  expect(fate({ visits: [stay(0, 5)], death: 5 }, readmission)).toBe('dischargedAlive')
  expect(fate({ visits: [stay(0, 5)], death: 6 }, readmission)).toEqual([5, 1, 2])
  expect(fate({ visits: [stay(0, 5)], death: 6 }, { ...readmission, outcome: 'death' })).toEqual([5, 1, 1])
})

test('of several periods, the one that holds the index day counts', () => {
  const observation = [
    { start: -50, end: -10 },
    { start: -3, end: 7 },
    { start: 20, end: 90 },
  ]
  expect(
    fate({
      observation,
      events: [
        [0, A],
        [25, B],
      ],
    }),
  ).toEqual([0, 7, 0])
  expect(fate({ observation, events: [[0, A]] }, { priorObservationDays: 4 })).toBe('priorObservation')
  expect(
    fate({
      observation,
      events: [
        [-5, A],
        [0, A],
      ],
    }),
  ).toBe('index')
  expect(fate({ observation, events: [[0, A]] }, { observationEnd: { date: isoDate(500) } })).toEqual([0, 7, 0])
})

test('without an end of observation the cohort is refused, and death never supplies one', () => {
  const patient = {
    observation: [{ start: 0, end: null }],
    events: [
      [0, A],
      [4, C],
    ],
    death: 20,
  }
  expect(() => fate(patient)).toThrow(/observationEnd/)
  expect(fate(patient, { observationEnd: { daysAfterLastEvent: 6 } })).toEqual([0, 10, 0])
  expect(fate(patient, { observationEnd: { date: isoDate(20) } })).toEqual([0, 20, 2])
})

test('a birthday on 29 February comes on 1 March', () => {
  const birth = dayFromIso('2000-02-29')
  expect(['2018-02-28', '2018-03-01', '2020-02-29'].map((day) => completedYears(birth, dayFromIso(day)))).toEqual([
    17, 18, 20,
  ])
})

/** The rules once more, walking through the calendar a day at a time. */
function slowFate({ events, visits, death, observation: [{ start, end }] }, rules) {
  const days = Array.from({ length: 140 }, (_, at) => at - 40)
  const has = (code, day) => events.some((event) => event[0] === day && event[1] === code)
  const inHospital = (day) => visits.some(([from, to]) => from <= day && day <= to)
  const staysOvernight = (day) => visits.some(([from, to]) => from <= day && day < to)
  const index = days.find((day) =>
    rules.index === 'discharge' ? inHospital(day) && !staysOvernight(day) : has(A, day),
  )
  if (index === undefined || index < start || index > end) return 'index'
  if (rules.index === 'discharge' && death !== null && death <= index) return 'dischargedAlive'
  if (index - start < rules.priorObservationDays) return 'priorObservation'
  const [{ window, min, max }] = rules.criteria
  const count = days.filter(
    (day) => has(C, day) && day - index >= (window[0] ?? -Infinity) && day - index <= window[1],
  ).length
  if (count < min || count > max) return 'criterion'
  const isOutcome = (day) =>
    rules.outcome === 'death'
      ? day === death
      : rules.outcome === 'admission'
        ? day > index && inHospital(day) && !staysOvernight(day - 1)
        : has(B, day)
  if (days.some((day) => day <= index && isOutcome(day))) return 'priorOutcome'
  if (index === end || (death !== null && death <= index)) return 'timeAtRisk'
  const last = days.find(
    (day) => day > index && (isOutcome(day) || day === death || day === end || day === index + rules.horizonDays),
  )
  return [index, last - index, isOutcome(last) ? 1 : last === death ? 2 : 0]
}

test('agrees with a slow and obvious reading of the rules', async () => {
  const between = (min, max) => fc.integer({ min, max })
  const patient = fc.record({
    events: fc.array(fc.tuple(between(0, 20), fc.constantFrom(A, A, B, C, C), between(0, 1)), { maxLength: 8 }),
    visits: fc.array(
      fc.tuple(between(0, 20), between(0, 4)).map(([start, length]) => stay(start, start + length)),
      { maxLength: 4 },
    ),
    death: fc.option(between(0, 30), { freq: 2 }),
    observation: fc.tuple(fc.record({ start: between(-10, 3), end: between(10, 40) })),
  })
  const rules = fc.record({
    index: fc.constantFrom('discharge', ['LOCAL:A']),
    outcome: fc.constantFrom('admission', 'death', ['LOCAL:B']),
    horizonDays: between(1, 20),
    priorObservationDays: between(0, 5),
    criteria: fc.tuple(
      fc.record({
        codes: fc.constant(['LOCAL:C']),
        window: fc.tuple(fc.option(between(-8, -2)), between(-2, 0)),
        min: fc.constantFrom(0, 0, 1),
        max: between(1, 2),
      }),
    ),
  })
  await fc.assert(
    fc.property(patient, rules, (one, chosen) => {
      expect(fate(one, chosen)).toEqual(slowFate(one, chosen))
    }),
    { numRuns: 2000 },
  )
})

test('the code picker finds titles and spellings, and offers families first', () => {
  const codes = [
    { code: 'ICD10CM:E119', title: 'Type 2 diabetes', patients: 9 },
    { code: 'ICD10CM:I5022', title: 'Chronic systolic heart failure', patients: 2 },
    { code: 'ICD10CM:I509', title: 'Heart failure, unspecified', patients: 5 },
  ]
  const found = (query) => searchCodes(query, codes).map(({ pattern }) => pattern)
  expect(found('failure heart')).toEqual(['ICD10CM:I50*', 'ICD10CM:I50.9', 'ICD10CM:I50.22'])
  expect(found('e11.')).toEqual(['ICD10CM:E11.9'])
  expect(searchCodes('ICD9CM:428*', codes)).toEqual([{ pattern: 'ICD9CM:428*', title: '', codes: 0, patients: 0 }])
})
