// Studies that would look right and be wrong, were the extract taken at its word.
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { Service } from '../../src/service/service.ts'
import { dayFromIso, isoDate } from '../../src/domain/base/days.ts'
import { BUILT } from '../support/cli.ts'
import { tempFolder } from '../support/folders.ts'
import { cohortIn, imported } from '../support/records.ts'
import { describeWithShared, readJson, shared } from '../support/shared.ts'

const service = new Service(join(tempFolder(), 'workspace'), { node: process.execPath, folder: BUILT })
afterAll(() => service[Symbol.asyncDispose]())

const table = (header, rows) => [header, ...rows].join('\n')
const fates = (extract, rules) =>
  cohortIn(extract, rules).members.map(({ record, indexDay, time, status }) =>
    [record.id, isoDate(indexDay), time, status].join(),
  )
const add = (name, source) => service.extracts.import({ paths: [source], options: {} }, name)
const studyOn = (extract, cohort) => ({ version: 1, extract, cohort })
const riskOf = async (study) => (await service.call('cohort.preview', { study })).curves.outcome.at(-1).y

test('an outcome diagnosed in a later stay counts on its admission; the index and other kinds of code do not move', async () => {
  const ids = ['long', 'transfer', 'late', 'procedure', 'sameStay']
  const extract = await imported({
    'patients.csv': table(
      'patient_id,observation_start,observation_end',
      ids.map((id) => `${id},2018-01-01,2020-12-31`),
    ),
    'visits.csv': table('patient_id,visit_id,start,end,kind', [
      ...ids.map((id) => `${id},1,2019-03-01,2019-03-05,inpatient`),
      'long,2,2019-03-22,2019-04-26,inpatient',
      'transfer,2,2019-03-10,2019-03-12,inpatient',
      'transfer,3,2019-03-12,2019-03-20,inpatient',
      'late,2,2019-03-10,2019-03-12,inpatient',
      'procedure,2,2019-03-10,2019-03-20,inpatient',
      'sameStay,2,2019-03-05,2019-03-09,inpatient',
    ]),
    'events.csv': table('patient_id,visit_id,date,system,code', [
      ...ids.map((id) => `${id},1,2019-03-01,ICD10CM,J18.9`),
      'long,2,2019-03-22,ICD10CM,I50.9',
      'transfer,3,2019-03-12,ICD10CM,I50.9',
      'late,2,2019-03-25,ICD10CM,I50.9',
      'procedure,2,2019-03-15,ICD10PCS,02HA0QZ',
      'sameStay,2,2019-03-05,ICD10CM,I50.9',
    ]),
  })
  const rules = { index: ['ICD10CM:J18*'], outcome: ['ICD10CM:I50*', 'ICD10PCS:02H*'], horizonDays: 30 }
  expect(fates(extract, rules)).toEqual([
    'long,2019-03-05,17,1',
    'transfer,2019-03-05,5,1',
    'late,2019-03-05,20,1',
    'procedure,2019-03-05,10,1',
    'sameStay,2019-03-05,4,1',
  ])
  expect(fates(extract, { ...rules, gapDays: 18 })).toEqual(['late,2019-03-05,20,1'])
})

/** Everyone is discharged on 2150-01-10. The first of each five comes back with heart failure after 997 days. */
function mimic(groups) {
  const ids = groups.flatMap((_, group) => [1, 2, 3, 4, 5].map((place) => 5 * group + place))
  const back = ids.filter((id) => id % 5 === 1)
  return tempFolder({
    'patients.csv': table(
      'subject_id,gender,anchor_age,anchor_year,anchor_year_group,dod',
      ids.map((id) => `${id},F,60,2150,${groups[Math.floor((id - 1) / 5)]},${id === 2 ? '2150-06-09' : ''}`),
    ),
    'admissions.csv': table('subject_id,hadm_id,admittime,dischtime', [
      ...ids.map((id) => `${id},${id}1,2150-01-07,2150-01-10`),
      ...back.map((id) => `${id},${id}2,2152-10-03,2152-10-06`),
    ]),
    'diagnoses_icd.csv': table('subject_id,hadm_id,seq_num,icd_code,icd_version', [
      ...ids.map((id) => `${id},${id}1,1,E119,10`),
      ...back.map((id) => `${id},${id}2,1,I509,10`),
    ]),
  })
}
const FIVE_YEARS = { index: 'discharge', outcome: ['ICD10CM:I50*'], horizonDays: 1825 }

test("MIMIC's follow-up ends by the year group, whether or not the patient came back", async () => {
  const times = async (groups) => {
    const { members } = cohortIn(await imported(mimic(groups)), FIVE_YEARS)
    return Object.fromEntries(members.map(({ record, time, status }) => [record.id, `${time},${status}`]))
  }
  expect(await times(['2008 - 2010', '2017 - 2019'])).toMatchObject({ 1: '997,1', 3: '1825,0', 6: '365,0', 8: '365,0' })
  const through2153 = dayFromIso('2153-12-31') - dayFromIso('2150-01-10')
  expect(await times(['2017 - 2019', '2020 - 2022'])).toMatchObject({ 1: '997,1', 3: `${through2153},0`, 6: '365,0' })
})

test('death beyond a year in MIMIC needs a chosen end', async () => {
  await add('mimic', mimic(['2008 - 2010']))
  const death = { index: 'discharge', outcome: 'death', horizonDays: 366 }
  await expect(service.call('cohort.preview', { study: studyOn('mimic', death) })).rejects.toThrow(
    /observationEnd has to be chosen: deaths/,
  )
  expect(await riskOf(studyOn('mimic', { ...death, horizonDays: 365 }))).toBeCloseTo(0.2, 12)
  expect(await riskOf(studyOn('mimic', { ...death, observationEnd: 'recorded' }))).toBeCloseTo(0.2, 12)
  const ends = await service.call('cohort.ends', { study: studyOn('mimic', death) })
  expect(ends.map(({ observationEnd, isChosen }) => [observationEnd, isChosen])).toContainEqual(['recorded', false])
})

/** Four in twenty are readmitted on day 10. Observation ends `days` after each patient's last visit. */
function endingAtLastVisit({ seenAgain, days = 0 }) {
  const patients = Array.from({ length: 20 }, (_, id) => {
    const first = dayFromIso('2019-01-01') + 7 * id
    const again = id < 4 ? [[first + 10, 'inpatient']] : id < 4 + seenAgain ? [[first + 200, 'outpatient']] : []
    return { id, visits: [[first, 'inpatient'], ...again] }
  })
  const rows = (line) => patients.flatMap(({ id, visits }) => visits.map(([day, kind]) => line(id, isoDate(day), kind)))
  return tempFolder({
    'patients.csv': table(
      'patient_id,observation_start,observation_end',
      patients.map(({ id, visits }) => `${id},2018-01-01,${isoDate(visits.at(-1)[0] + days)}`),
    ),
    'visits.csv': table(
      'patient_id,visit_id,start,end,kind',
      rows((id, date, kind) => [id, date, date, date, kind].join()),
    ),
    'events.csv': table(
      'patient_id,visit_id,date,system,code',
      rows((id, date) => [id, date, date, 'ICD10CM,I10'].join()),
    ),
  })
}
const READMISSION = { index: 'discharge', outcome: 'admission', horizonDays: 30 }

test.each([0, 7])('an end %i days after the last visit must be chosen where it moves the risk', async (days) => {
  await add(`tracks${days}`, endingAtLastVisit({ seenAgain: 4, days }))
  const study = (more) => studyOn(`tracks${days}`, { ...READMISSION, ...more })
  await expect(service.call('cohort.preview', { study: study() })).rejects.toThrow(/has to be chosen.*50\.0%.*20\.0%/)
  await expect(service.training.plan(study())).rejects.toThrow(/has to be chosen/)
  expect(await riskOf(study({ observationEnd: 'recorded' }))).toBeCloseTo(0.5, 12)
  expect(await riskOf(study({ observationEnd: { daysAfterLastEvent: 365 } }))).toBeCloseTo(0.2, 12)
})

test('an end at the last visit stands where it hardly moves the risk', async () => {
  await add('steady', endingAtLastVisit({ seenAgain: 15 }))
  expect(await riskOf(studyOn('steady', READMISSION))).toBeCloseTo(4 / 19, 12)
})

/** Six are discharged on 10 February, and the seventh on 10 January. */
const dyingOn = (deaths) =>
  tempFolder({
    'patients.csv': table(
      'patient_id,death_date,observation_start,observation_end',
      deaths.map((death, id) => `${id},${death},2008-01-01,2020-12-31`),
    ),
    'visits.csv': table(
      'patient_id,visit_id,start,end,kind',
      deaths.map((_, id) => `${id},1,2009-0${id < 6 ? 2 : 1}-05,2009-0${id < 6 ? 2 : 1}-10,inpatient`),
    ),
    'events.csv': table(
      'patient_id,visit_id,date,system,code',
      deaths.map((_, id) => `${id},1,2009-01-10,ICD10CM,I10`),
    ),
  })
const BY_MONTH = ['2009-02-01', '2009-03-01', '2009-04-01', '2009-05-01', '2009-06-01', '2009-07-01', '2009-02-01']
const BY_YEAR = [2009, 2010, 2011, 2012, 2013, 2014, 2015].map((year) => `${year}-01-01`)

test('a death known only roughly comes after a live discharge of its month or year', async () => {
  const extract = await imported(dyingOn(BY_MONTH))
  const all = fates(extract, READMISSION)
  expect([all[0], all[1], all[6]]).toEqual(['0,2009-02-10,1,2', '1,2009-02-10,19,2', '6,2009-01-10,22,2'])
  expect(isoDate(extract.records[0].death)).toBe('2009-02-01')
  expect(fates(await imported(dyingOn(BY_YEAR)), READMISSION)[0]).toBe('0,2009-02-10,1,2')
})

test('a death known only to its month hides no outcome at a clinic later in that month', async () => {
  const ids = [...BY_MONTH.keys()]
  const extract = await imported({
    'patients.csv': table(
      'patient_id,death_date,observation_start,observation_end',
      ids.map((id) => `${id},${BY_MONTH[id]},2008-01-01,2015-12-31`),
    ),
    'events.csv': table('patient_id,date,system,code', [
      ...ids.map((id) => `${id},2009-01-01,ICD10CM,E11.9`),
      '0,2009-02-10,ICD10CM,I50.9',
      '1,2009-04-10,ICD10CM,I50.9',
    ]),
  })
  const rules = { index: ['ICD10CM:E11*'], outcome: ['ICD10CM:I50*'], horizonDays: 365 }
  // The second's code is from the month after the death, so it is no sign of life.
  expect(fates(extract, rules).slice(0, 2)).toEqual(['0,2009-01-01,40,1', '1,2009-01-01,59,2'])
})

test.each([
  ['month', BY_MONTH, 180],
  ['year', BY_YEAR, 1825],
])('death known to the %s is no outcome over a short horizon', async (precision, deaths, shortest) => {
  await add(precision, dyingOn(deaths))
  const death = (horizonDays) =>
    service.call('cohort.preview', { study: studyOn(precision, { ...READMISSION, outcome: 'death', horizonDays }) })
  await expect(death(shortest - 1)).rejects.toThrow(`known only to the ${precision}`)
  expect((await death(shortest)).patients).toBe(7)
})

describeWithShared('on public and prepared extracts', () => {
  const fault = (name, file) => shared('faults', name, file)

  test('five-year risk in MIMIC is 20%', async () => {
    await add('mimic-censoring', fault('mimic-censoring', 'data'))
    expect(await riskOf(readJson(fault('mimic-censoring', 'study.json')))).toBeCloseTo(0.2, 12)
  })

  test("readmission in MIMIC's OMOP demo is 16 of 95 once an end is chosen", async () => {
    await add('mimic-iv-demo-omop', shared('data/mimic-iv-demo-omop'))
    const study = readJson(fault('ends-at-last-visit', 'study.json'))
    await expect(service.call('cohort.preview', { study })).rejects.toThrow(/has to be chosen/)
    const chosen = studyOn(study.extract, { ...study.cohort, observationEnd: { daysAfterLastEvent: 365 } })
    expect(await service.call('cohort.preview', { study: chosen })).toMatchObject({ patients: 95, outcomes: 16 })
  })
})
