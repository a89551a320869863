// An imported model at a site that writes things otherwise, and any model on patients without follow-up.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { commandLine, studyFile } from '../support/cli.ts'
import { tempFolder } from '../support/folders.ts'
import { parseCsv } from '../support/shared.ts'
import { SITE_STUDY, largestGap, siteExtract } from '../support/sites.ts'

const home = commandLine()
const away = commandLine()
const file = join(tempFolder(), 'kidney.espalier-model')
const OTHERS = { prefix: 'A', count: 300 }
const jsonFile = (value) => join(tempFolder({ 'matches.json': JSON.stringify(value) }), 'matches.json')
const match = (extract, value) => ['match-model', 'kidney', '--extract', extract, '--set', jsonFile(value)]
const curves = (extract, ...more) => away.csv('predict', 'kidney', '--extract', extract, ...more)

beforeAll(async () => {
  await home.text('import', siteExtract(), '--name', 'home')
  await home.text('run', studyFile(SITE_STUDY))
  await home.text('export-model', 'run-1', '--whole', '--out', file)
  await away.text('import-model', file)
  await away.text('import', siteExtract(OTHERS), '--name', 'alike')
}, 60_000)

describe('an imported model', () => {
  test('names no rare level', () => {
    expect(readFileSync(file, 'latin1')).toContain('III')
    expect(readFileSync(file, 'latin1')).not.toMatch(/["=]rare/)
  })

  test('is refused until other names, units and levels are matched, and then gives the same curves', async () => {
    const written = {
      columns: { height: 'Länge', stage: 'stage' },
      codes: { CREA: 'KREA', DM: 'ZUCKER', START: 'BEGINN' },
      height: (cm) => cm / 100,
      stage: (level) => ({ I: 'early', II: 'middle', III: 'late' })[level] ?? level,
      creatinine: (value) => [(88.4 * value).toFixed(3), 'umol/L'],
    }
    await away.text('import', siteExtract({ ...OTHERS, ...written }), '--name', 'other')
    expect(await away.refusal('evaluate', 'kidney', '--extract', 'other')).toMatch(
      /Diabetes: No eligible patient has it/,
    )
    const matches = {
      height: { from: 'Länge', factor: 100 },
      stage: { levels: { early: 'I', middle: 'II', late: 'III' } },
      'LOCAL:CREA': { from: 'LOCAL:KREA' },
      Diabetes: { from: 'LOCAL:ZUCKER' },
    }
    const cohort = { ...SITE_STUDY.cohort, index: ['LOCAL:BEGINN'] }
    await away.text(...match('other', { matches, cohort }))
    expect(await away.refusal('predict', 'kidney', '--extract', 'other')).toContain('Values in umol/L are not read')

    matches['LOCAL:CREA'].factor = 1 / 88.4
    await away.text(...match('other', { matches, cohort, codes: { 'LOCAL:BEGINN': 'LOCAL:START' } }))
    for (const model of ['cox', 'clinical'])
      expect(largestGap(await curves('other', '--model', model), await curves('alike', '--model', model))).toBeLessThan(
        1e-6,
      )

    const out = join(tempFolder(), 'report.html')
    await away.text('report', 'kidney', '--extract', 'other', '--out', out)
    const report = readFileSync(out, 'utf8')
    for (const words of [
      'Values in umol/L are multiplied by 0.0113122',
      'We adapted these of the original rules',
      'Table 1',
    ])
      expect(report).toContain(words)
    expect(report).not.toContain('A1001')

    expect(await away.refusal(...match('other', { matches: { weight: 'absent' } }))).toContain(
      'needs nothing called "weight"',
    )
    expect(await away.refusal(...match('other', { cohort: { ...cohort, horizonDays: 500 } }))).toContain(
      'must stay 365',
    )
  }, 60_000)

  test('converts a unit that is certain, does without a predictor only when told to, and says both', async () => {
    const written = { columns: { stage: 'stage' }, creatinine: (value) => [(10 * value).toFixed(1), 'mg/L'] }
    await away.text('import', siteExtract({ ...OTHERS, ...written }), '--name', 'less')
    expect(await away.refusal('predict', 'kidney', '--extract', 'less')).toContain(
      'height: No eligible patient has a value',
    )
    const { stdout, stderr } = await away.run('predict', 'kidney', '--extract', 'less', '--model', 'clinical')
    expect(stderr).toContain('Values in mg/L are multiplied by 0.1, to give mg/dL')
    expect(largestGap(parseCsv(stdout), await curves('alike', '--model', 'clinical'))).toBeLessThan(1e-6)
    await away.text(...match('less', { matches: { height: 'absent' } }))
    expect((await away.json('evaluate', 'kidney', '--extract', 'less')).warnings.join()).toContain(
      'height: The model is applied without it',
    )
  }, 60_000)

  test('is recalibrated as a new model, scored on other patients, and restored from a backup', async () => {
    await away.text('import', siteExtract({ prefix: 'B', count: 1600, times: 2.5 }), '--name', 'sicker')
    const ratioOf = ({ performance }) => performance.models[0].measures.observedOverExpected
    const before = await away.json('evaluate', 'kidney', '--extract', 'sicker')
    expect(ratioOf(before).low).toBeGreaterThan(1.4)
    expect(await away.refusal('recalibrate', 'kidney', '--extract', 'alike')).toContain(
      'at least 50 patients with the outcome',
    )
    await away.text('recalibrate', 'kidney', '--extract', 'sicker', '--name', 'local')

    const backup = join(tempFolder(), 'all.espalier-backup')
    await away.text('backup', backup)
    const restored = commandLine()
    await away.text('restore', backup, restored.workspace)
    const after = await restored.json('evaluate', 'local', '--extract', 'sicker')
    expect(ratioOf(after).value).toBeCloseTo(1, 0.7)
    expect(after.patients + after.external.ownPatients).toBe(before.patients)
    expect(after.patients / before.patients).toBeCloseTo(0.5, 1)
    expect(after.update).toContain('recalibrated on a random half')

    const [{ patient_id: patient, risk }] = (await restored.csv('predict', 'local', '--extract', 'sicker')).slice(-1)
    expect((await restored.json('explain', 'local', '--extract', 'sicker', '--patient', patient)).risk).toBeCloseTo(
      risk,
      6,
    )
    await restored.text('delete-model', 'kidney')
    expect((await restored.json('models')).whole.map(({ name }) => name)).toEqual(['local'])
    expect((await restored.json('leftovers')).leftovers).toEqual([])
  }, 60_000)
})

describe('patients without follow-up', () => {
  test('get the curves that they would get with it, with the attrition', async () => {
    await home.text('import', siteExtract(OTHERS), '--name', 'followed')
    await home.text('import', siteExtract({ ...OTHERS, isFollowed: false }), '--name', 'fresh')
    expect(await home.refusal('predict', 'run-1', '--extract', 'fresh')).toContain('--new')
    const { stdout, stderr } = await home.run('predict', 'run-1', '--extract', 'fresh', '--new')
    const fresh = parseCsv(stdout)
    expect(largestGap(fresh, await home.csv('predict', 'run-1', '--extract', 'followed'))).toBe(0)
    expect(stderr).toContain(
      '299 of the extract\'s 300 patients meet the run\'s cohort rules. Left out: 1 at "Within the age limits"',
    )
    expect(stderr).toContain('for research')
    expect(stderr).not.toContain('outside')
    const { patient_id: patient, risk } = fresh.at(-1)
    expect((await home.json('explain', 'run-1', '--extract', 'fresh', '--patient', patient)).risk).toBeCloseTo(risk, 6)
  }, 60_000)

  test('are explained with a word on any unit that the run cannot read', async () => {
    const written = { prefix: 'U', count: 5, isFollowed: false, creatinine: (value) => [88 * value, 'umol/L'] }
    await home.text('import', siteExtract(written), '--name', 'molar')
    for (const model of ['cox', 'clinical']) {
      const { stderr } = await home.run(
        'explain',
        'run-1',
        '--extract',
        'molar',
        '--patient',
        'U1002',
        '--model',
        model,
      )
      expect(stderr).toMatch(/umol\/L.* are not read/)
    }
  }, 60_000)

  test("meet a threshold in the run's own unit, also when one of them is explained", async () => {
    const written = { prefix: 'T', count: 5, isFollowed: false, creatinine: (value) => [88 * value, 'umol/L'] }
    await home.text('import', siteExtract(written), '--name', 'large-numbers')
    const cohort = { ...SITE_STUDY.cohort, criteria: [{ measurement: ['LOCAL:CREA'], above: 1 }] }
    const { run } = await home.json('run', studyFile({ ...SITE_STUDY, cohort }))
    const { status, stderr } = await home.run('explain', run, '--extract', 'large-numbers', '--patient', 'T1002')
    expect(status).toBe(2)
    expect(stderr).toMatch(/cohort rules|unit/)
  }, 60_000)

  test('are said to lie outside what the model was trained on', async () => {
    const unlike = {
      year: 2024,
      isFollowed: false,
      height: (cm) => cm / 100,
      age: (years, place) => (place === 5 ? 99 : years),
    }
    await away.text('import', siteExtract({ ...OTHERS, ...unlike }), '--name', 'later')
    const { status, stderr } = await away.run('predict', 'kidney', '--extract', 'later', '--new')
    expect(status).toBe(0)
    expect(stderr).toMatch(
      /100.0% of these patients have a value for height outside the range of nearly all training patients, 15\d to 1[89]\d/,
    )
    expect(stderr).toContain('0.3% of these patients have an age outside')
    expect(stderr).toContain('outside the years that the model was trained on, 2015 to 2015')
  }, 60_000)
})
