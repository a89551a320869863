import { expect, test } from 'vitest'
import { buildCohort } from '../../../src/core/cohort/cohort.ts'
import { isoDate } from '../../../src/shared/days.ts'
import { parseStudy } from '../../../src/shared/study.ts'
import { imported } from '../../support/records.ts'
import { describeWithShared, readJson, shared } from '../../support/shared.ts'

const rowsRead = ({ files }) => Object.fromEntries(files.map(({ file, read }) => [file.split('.')[0], read]))

describeWithShared('public extracts', () => {
  test('MIMIC-IV agrees with its facts, and gives the known cohorts', async () => {
    const facts = readJson(shared('data/mimic-iv-demo/facts.json'))
    const { summary, records, codes } = await imported(shared('data/mimic-iv-demo'))
    expect(summary).toMatchObject({
      format: 'mimic-iv',
      patients: facts.patients,
      deaths: facts.deaths,
      visits: facts.visits,
    })
    expect(rowsRead(summary)).toEqual(facts.rows)
    for (const version of [9, 10]) {
      expect(summary.systems).toContainEqual({
        system: `ICD${version}CM`,
        events: facts.diagnosis_rows_by_icd_version[version],
        codes: facts.distinct_diagnosis_codes_by_icd_version[version],
      })
    }
    expect(codes.filter(({ title, code }) => !title || /^NDC:0+$/.test(code))).toEqual([])
    for (const { events, visits } of records) {
      const diagnoses = Array.from({ length: events.length }, (_, at) => at).filter((at) =>
        /^ICD\d+CM/.test(codes[events.code(at)].code),
      )
      expect(diagnoses.map((at) => events.day(at))).toEqual(diagnoses.map((at) => visits.end(events.visit(at))))
    }

    const counts = (outcome, horizonDays) => {
      const { cohort } = parseStudy({ version: 1, extract: 'x', cohort: { index: 'discharge', outcome, horizonDays } })
      return buildCohort(records, codes, cohort).counts
    }
    expect(counts('admission', 30)).toMatchObject({ patients: 95, outcomes: 14 })
    expect(counts('death', 365)).toMatchObject({ patients: 95, outcomes: 14, deaths: 0 })
  })

  test.each(['synthea-csv', 'synthea-csv-current'])('%s agrees with its facts', async (name) => {
    const { patients, deaths, visits, tables } = readJson(shared('data', name, 'facts.json'))
    const { summary, records, codes } = await imported(shared('data', name))
    expect(summary).toMatchObject({ format: 'synthea', patients, deaths, visits })
    expect(rowsRead(summary)).toEqual({
      patients,
      ...Object.fromEntries(Object.entries(tables).map(([table, { rows }]) => [table, rows])),
    })
    expect(summary.systems.find(({ system }) => system === 'RXNORM').codes).toBe(tables.medications.distinct_codes)
    expect(new Set(records.map(({ observation }) => isoDate(observation[0].end)))).toEqual(
      new Set([tables.encounters.last]),
    )
    expect(codes.some(({ code }) => code === 'SNOMED:10939881000119105')).toBe(name === 'synthea-csv-current')
    expect(JSON.stringify([records, codes])).not.toMatch(/999-\d\d-\d{4}|Massachusetts/)
  })
})
