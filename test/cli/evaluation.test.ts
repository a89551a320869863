import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { writeSampleExtract } from '../../src/core/sample/sample.ts'
import { readPredictionTable } from '../../src/core/survival/prediction-table.ts'
import { Refusal } from '../../src/shared/errors.ts'
import { commandLine, studyFile } from '../support/cli.ts'
import { tempFolder } from '../support/folders.ts'
import { expectClose } from '../support/numbers.ts'
import { describeWithShared, readCsv, readJson, shared } from '../support/shared.ts'
import { SMALL_STUDY } from '../support/small-study.ts'

const tableFile = (lines) => join(tempFolder({ 'risks.csv': lines.join('\n') }), 'risks.csv')

async function reportOf(cli, ...args) {
  const out = join(tempFolder(), 'report.html')
  await cli.text('report', ...args, '--out', out)
  return readFileSync(out, 'utf8')
}

describeWithShared('score', () => {
  test("gives R's values, and prints none from too few outcomes", async () => {
    const [cli, file] = [commandLine(), (name) => shared('reference/survival/tiny', name)]
    const { versions: _, curves, netBenefit, ...expected } = readJson(file('expected.json'))
    const scored = await cli.json('score', file('predictions.csv'), '--horizon', '10', '--times', curves.times.join())
    expectClose(
      Object.keys(expected).map((key) => scored[key]),
      Object.values(expected),
      1e-10,
    )
    expectClose(
      [...Object.values(scored.netBenefit), ...scored.curves.outcome.se],
      [...Object.values(netBenefit), ...curves.outcome.se],
      1e-10,
    )
    const text = await cli.text('score', file('predictions.csv'), '--horizon', '10')
    expect(text).toMatch(/too few outcomes[^]*Riley's criteria.* at least \d+ outcomes/)
    expect(text).not.toContain('0.909')
  })
})

test.each([
  [['patient_id,time,risk', 'a,1,0.1'], /line 1: the header has no "status"/],
  [['patient_id,time,status,risk', 'a,1,1,0.1', 'b,2,0,37'], /line 3: "risk" must be a number from 0 to 1/],
  [['patient_id,time,status,risk', 'a,1,,0.1'], /line 2: "status" must be/],
  [['patient_id;time;status;risk', 'a;1,825;1;0,1'], /line 2: "time" must be/],
  [['patient_id,time,status,risk', 'a,1,1,0.1', 'a,2,1,0.2'], /line 3: this patient is also on line 2/],
])('score refuses %j', async (lines, message) => {
  const error = await readPredictionTable(tableFile(lines), []).catch((thrown) => thrown)
  expect(error).toBeInstanceOf(Refusal)
  expect(error.message).toMatch(message)
})

describe('a trained run', () => {
  const NAME = '<script>alert(1)</script> & "co"'
  let cli, extract, run, study, evaluation

  beforeAll(async () => {
    cli = commandLine()
    extract = writeSampleExtract(tempFolder(), 2500)
    const [head, ...rows] = readFileSync(join(extract, 'patients.csv'), 'utf8').trim().split('\n')
    const site = (row) => (row % 500 === 0 ? 'Tiny clinic' : ['<img src=x>', 'South', 'West'][row % 3])
    writeFileSync(
      join(extract, 'patients.csv'),
      [`${head},site`, ...rows.map((line, row) => `${line},${site(row)}`)].join('\n'),
    )
    await cli.text('import', extract, '--name', 'small')
    study = studyFile({ ...SMALL_STUDY, name: NAME, training: { pretrainEpochs: 1, hazardEpochs: 1 } })
    run = await cli.json('run', study)
    evaluation = await cli.json('evaluate', 'run-1')
  }, 240_000)

  test('evaluate agrees with the run, and at a shorter horizon with scoring its printed curves', async () => {
    for (const { name, measures } of evaluation.performance.models)
      for (const key of ['harrellC', 'unoC', 'auc', 'brier', 'ipa'])
        expect(measures[key].value).toBeCloseTo(run.test[name][key], 10)
    expect(evaluation.performance.models.map(({ name }) => name)).toEqual(['transformer', 'cox', 'clinical'])

    const curves = (await cli.csv('predict', 'run-1')).filter(({ split }) => split === 'test')
    const { day } = curves.find((row) => +row.day > 900)
    const members = new Map((await cli.csv('cohort', study, '--members')).map((row) => [row.patient_id, row]))
    const sites = new Map(readCsv(join(extract, 'patients.csv')).map((row) => [row.patient_id, row.site]))
    const lines = curves
      .filter((row) => row.day === day)
      .map(({ patient_id: id, risk }) => [id, members.get(id).time, members.get(id).status, risk, sites.get(id)].join())
    const file = tableFile(['patient_id,time,status,risk,site', ...lines])
    const { evaluation: scored } = await cli.json('score', file, '--horizon', day, '--by', 'site')
    const own = await cli.json('evaluate', 'run-1', '--horizon', day)
    const numbers = ({ performance: { models, subgroups } }) => [
      ...Object.values(models[0].measures).flatMap(Object.values),
      ...subgroups.at(-1).groups.flatMap(({ patients, outcomes }) => [patients, outcomes]),
    ]
    expectClose(numbers(own), numbers(scored), 1e-4)
    expect(await cli.refusal('evaluate', 'run-1', '--horizon', '1826')).toMatch(/from 1 to 1825 days/)
  })

  test('on another extract: its whole cohort, the unseen codes, and no zero for deaths that are not captured', async () => {
    const patients = readCsv(join(extract, 'patients.csv'))
    const alive = patients.map((row) => Object.values({ ...row, death_date: '' }).join())
    const events = readFileSync(join(extract, 'events.csv'), 'utf8')
    const unseen = events.replaceAll(/(?<=[,:])I10(?=,|$)/gm, 'Q999')
    expect(unseen).not.toBe(events)
    await cli.text(
      'import',
      tempFolder({ 'events.csv': unseen, 'patients.csv': [Object.keys(patients[0]).join(), ...alive].join('\n') }),
      '--name',
      'other',
    )
    const external = await cli.json('evaluate', 'run-1', '--extract', 'other')
    const cohort = await cli.json('cohort', studyFile({ ...SMALL_STUDY, extract: 'other' }))
    expect(external).toMatchObject({
      patients: cohort.patients,
      outcomes: cohort.outcomes,
      deathRole: 'notCaptured',
      scorings: { same: 1 },
    })
    expect(external.external.unseen.occurrences).toBeGreaterThan(0.01)
    expect(external.external.sharedIds).toBeGreaterThan(0)

    const report = await reportOf(cli, 'run-1', '--extract', 'other', '--horizons', '730')
    expect(report).toMatch(/External validation<\/h2>[^]*Deaths are not captured[^]*2 years[^]*has never seen \d+\.\d%/)
    expect(report.slice(report.indexOf('External validation</h2>'))).not.toContain('Died first')
  })

  test('the report stands alone, names no patient or rare value, and treats names as text', async () => {
    const report = await reportOf(cli, 'run-1')
    const sections = [...report.matchAll(/<h2[^>]*>(.*?)</g)].map(([, title]) => title)
    expect(sections.join()).toBe(
      'Summary,Design,Attrition,Table 1,Model,Performance,Calibration,Baselines,Frequency bias,Methods,TRIPOD+AI,Study file',
    )
    expect(report).toContain(run.test.transformer.harrellC.toFixed(3))
    expect(report).toContain('&#60;script&#62;alert(1)')
    expect(report).not.toMatch(/<script|<img|<link|https?:|url\(|href="[^#]|NaN|undefined|Tiny clinic/)
    const words = new Set(report.split(/[^\w-]+/))
    expect(readCsv(join(extract, 'patients.csv')).filter((row) => words.has(row.patient_id))).toEqual([])
    expect(await reportOf(cli, 'run-1', '--min-count', '1')).toContain('Tiny clinic')
    const strict = await reportOf(cli, 'run-1', '--min-count', `${run.test.transformer.outcomes + 1}`)
    expect(strict).toContain('too few outcomes')
    expect(strict).not.toContain('Observed / expected')
  })
})

test('a run of format 1 is evaluated and reported, also once its extract is gone', async () => {
  const workspace = tempFolder()
  cpSync(join(import.meta.dirname, '../fixtures/format-1/workspace'), workspace, { recursive: true })
  const cli = commandLine(workspace)
  expect(await cli.json('evaluate', 'run-1')).toMatchObject({
    baselines: { isRefitted: true },
    recalibration: null,
    hasColumns: false,
    scorings: { same: 1 },
  })
  expect(await reportOf(cli, 'run-1')).toContain('The cohort on the index day')
  await cli.text('delete', 'ward')
  expect(await reportOf(cli, 'run-1')).toContain('has been deleted')
})
