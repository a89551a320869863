import { expect, test } from 'vitest'
import { randomStream } from '../../../src/domain/base/random.ts'
import { packRows } from '../../../src/domain/features/sparse-rows.ts'
import { fitColumns, tableRow } from '../../../src/domain/features/table.ts'
import { fitTerm, icdShareOf, termsRow } from '../../../src/domain/features/terms.ts'
import { MODEL_KINDS } from '../../../src/domain/models/kinds.ts'
import { charlsonIndex } from '../../../src/domain/features/charlson.ts'
import { riskBy } from '../../../src/domain/models/intervals.ts'
import { fitRecalibration, recalibrate } from '../../../src/domain/models/recalibration.ts'
import { usualTerms } from '../../../src/domain/study/clinical-terms.ts'
import { recordOf } from '../../support/records.ts'
import { HORIZON, simulated } from './simulated.ts'

const entries = (codes) => codes.map((code) => ({ code, title: '', patients: 1 }))

const featuresOf = ({ table, terms }, patients, codes) => ({
  table: packRows(patients.map(tableRow(table, { codes, tokens: codes }))),
  terms: packRows(patients.map(termsRow(terms, codes))),
})

async function fitted(name, { train, validation }, codes, isDischarge) {
  const list = usualTerms({ cohort: { index: isDischarge && 'discharge' } }).map((term) =>
    fitTerm({ term }, train, codes),
  )
  const recipe = {
    intervals: [HORIZON],
    table: fitColumns(train, { codes, tokens: codes }, 1),
    terms: { list, isDischarge, readsDiagnoses: true, icdShare: icdShareOf(train, codes) },
  }
  const all = [...train, ...validation]
  const rows = Int32Array.from(all.keys())
  const data = {
    ...featuresOf(recipe, all, codes),
    train: rows.slice(0, train.length),
    validation: rows.slice(train.length),
    time: all.map(({ time }) => time),
    status: all.map(({ status }) => status),
  }
  const { learner, describe } = MODEL_KINDS[name]
  const model = JSON.parse(JSON.stringify(await learner.fit(data, { recipe })))
  return {
    ...describe(model.details, recipe),
    async risks(patients, theirCodes) {
      const rates = await learner.load(model).rates(featuresOf(recipe, patients, theirCodes))
      return patients.map((_, row) => riskBy(rates.subarray(2 * row), [HORIZON], HORIZON))
    },
  }
}

test.each([
  [['ICD10CM:I214', 'ICD9CM:4280'], 2],
  [['ICD10CM:I214', 'ICD9CM:412'], 1],
  [['ICD10CM:E119', 'ICD10CM:E1122', 'ICD10CM:N183'], 4],
  [['ICD9CM:1749', 'ICD9CM:1983', 'ICD9CM:5715', 'ICD9CM:5723'], 9],
  [['ICD9CM:1739', 'ICD10CM:C4491', 'ICD10CM:I10', 'ICD9CM:V4281'], 0],
  [['ICD9PCS:4100', 'SNOMED:22298006'], null],
])('the Charlson index of %j is %s, and nothing after the day counts', (codes, index) => {
  const record = recordOf({ events: [...codes.map((_, code) => [0, code]), [1, codes.length]] })
  expect(charlsonIndex(entries([...codes, 'ICD10CM:B20']))(record, 0)).toBe(index)
})

test('each baseline learns what it is given, and the codes of another extract are matched by name', async () => {
  const codes = entries(['ICD10CM:I509', 'LOCAL:HIGH'])
  const patients = simulated(6000, randomStream('baseline')).map(({ time, status, rate }) => {
    const events = [...(rate > 2.5e-4 ? [[-1, 0]] : []), ...(rate > 7e-4 ? [[0, 1]] : [])]
    const visits = [[rate > 7e-4 ? -9 : -1, 0, 'inpatient']]
    return { time, status, indexDay: 0, record: recordOf({ events, visits }) }
  })
  const split = { train: patients.slice(1000), validation: patients.slice(0, 1000) }
  const kinds = [0, 1, 2].map((count) => patients.find(({ record }) => record.events.length === count))
  const onCodes = await fitted('cox', split, codes, false)
  const cox = await onCodes.risks(kinds, codes)
  const clinical = await (await fitted('clinical', split, codes, false)).risks(kinds, codes)
  const withStay = await (await fitted('clinical', split, codes, true)).risks(kinds, codes)
  // The true mean risks of the three kinds are about 0.11, 0.33 and 0.55.
  for (const risks of [cox, withStay])
    [0.11, 0.33, 0.55].forEach((risk, kind) => expect(risks[kind]).toBeCloseTo(risk, 1))
  expect(clinical[1]).toBe(clinical[2])
  expect(clinical[1]).toBeGreaterThan(2 * clinical[0])

  const elsewhere = {
    indexDay: 0,
    record: recordOf({
      events: [
        [-1, 2],
        [0, 0],
        [0, 1],
      ],
    }),
  }
  const [risk] = await onCodes.risks([elsewhere], entries(['A:NEW', 'LOCAL:HIGH', 'ICD10CM:I509']))
  expect(risk).toBeCloseTo(cox[2], 12)
})

test('recalibration undoes a distortion, and leaves true rates and small samples alone', () => {
  const [rows, intervals] = [simulated(8000, randomStream('recalibration')), [300, HORIZON]]
  const ratesOf = (distort) =>
    Float32Array.from(rows.flatMap(({ rate, deathRate }) => intervals.flatMap(() => [distort(rate), deathRate])))
  expect(
    fitRecalibration(
      rows,
      ratesOf((rate) => rate),
      intervals,
    ),
  ).toEqual(['notNeeded', 'notNeeded'])

  const rates = ratesOf((rate) => 0.6 * 2.5e-4 * (rate / 2.5e-4) ** 2)
  expect(fitRecalibration(rows.slice(0, 100), rates, intervals)).toEqual(['tooFew', 'tooFew'])
  const ofFortyPeople = rows.map((row, at) => ({ ...row, person: at % 40 }))
  expect(fitRecalibration(ofFortyPeople, rates, intervals)).toEqual(['tooFew', 'tooFew'])
  const recalibration = fitRecalibration(rows, rates, intervals)
  expect(recalibration[0].slope).toBeCloseTo(0.5, 1)
  const meanError = () =>
    rows.reduce(
      (total, { risk }, row) => total + Math.abs(riskBy(rates.subarray(4 * row), intervals, HORIZON) - risk),
      0,
    ) / rows.length
  expect(meanError()).toBeGreaterThan(0.08)
  recalibrate(rates, recalibration)
  expect(meanError()).toBeLessThan(0.015)
})

test('recalibration follows a distortion that grows with time', () => {
  const [rows, intervals] = [simulated(20_000, randomStream('trend')), [150, 300, HORIZON]]
  // The slopes that undo these powers are 1.25, 1 and 0.75.
  const powers = [1 / 1.25, 1, 1 / 0.75]
  const rates = Float32Array.from(
    rows.flatMap(({ rate, deathRate }) => powers.flatMap((power) => [2.5e-4 * (rate / 2.5e-4) ** power, deathRate])),
  )
  const recalibration = fitRecalibration(rows, rates, intervals)
  expect(recalibration[0].slope).toBeCloseTo(1, 1)
  expect(Math.abs(recalibration[0].trend.slope + 0.5)).toBeLessThan(0.12)
  recalibrate(rates, recalibration)
  const errors = rows.map(({ risk }, row) => Math.abs(riskBy(rates.subarray(6 * row), intervals, HORIZON) - risk))
  expect(errors.reduce((total, error) => total + error) / rows.length).toBeLessThan(0.01)
})

test('the risk by a day within an interval follows its rates', () => {
  const expected = (1 - Math.exp(-0.2)) / 2 + Math.exp(-0.2) * (1 - Math.exp(-0.15))
  expect(riskBy([0.01, 0.01, 0.03, 0], [10, 20], 15)).toBeCloseTo(expected, 12)
})

test('a baseline is said to use only the predictors that differ among training patients', async () => {
  const described = (name, personOf) => {
    const patients = simulated(300, randomStream('terms')).map(({ time, status }, row) => {
      const record = recordOf({ events: [[0, 0]], visits: [[-2, 0, 'inpatient']], ...personOf(row) })
      return { time, status, indexDay: 0, record }
    })
    return fitted(name, { train: patients, validation: patients }, entries(['ICD10CM:I509']), true)
  }
  const ofEveryAge = (row) => ({ birth: -15_000 - 30 * row })
  expect((await described('clinical', ofEveryAge)).terms).toEqual(['age'])
  expect((await described('cox', ofEveryAge)).notes[0]).toContain('has age and 1 code,')
  expect((await described('clinical', (row) => ({ birth: null, sex: row % 2 ? 'F' : 'M' }))).terms).toEqual(['sex'])
  expect((await described('clinical', () => ({ birth: null, sex: '' }))).terms).toEqual([])
})
