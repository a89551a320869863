// Drives the Evaluate step in the real window.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { writeSampleExtract } from '../../src/core/sample/sample.ts'
import { withInterval } from '../../src/shared/evaluation-rows.ts'
import { commandLine, studyFile } from '../support/cli.ts'
import { tempFolder } from '../support/folders.ts'
import { opened } from '../support/opened.ts'
import { SMALL_STUDY, smallExtract } from '../support/small-study.ts'
import { windowProblem } from '../support/window.ts'

describe.skipIf(windowProblem)('the Evaluate step', () => {
  test('shows what the command prints, at any horizon and on another extract, and saves the report', async () => {
    const home = tempFolder()
    const cli = commandLine(join(home, 'workspace'))
    await cli.text('import', smallExtract(), '--name', 'small')
    await cli.text('import', writeSampleExtract(tempFolder(), 600), '--name', 'other')
    await cli.text('run', studyFile({ ...SMALL_STUDY, training: { pretrainEpochs: 0, hazardEpochs: 1 } }))
    const { performance } = await cli.json('evaluate', 'run-1')

    const { page, click, see, check, figure, answerDialogs } = await opened(home)
    await click('Evaluate')
    await see(withInterval(performance.models[0].measures.harrellC))
    await see(withInterval(performance.models[2].differences.auc))
    for (const name of ['Calibration', 'Decision curve', 'Observed incidence by risk group'])
      await page.getByRole('figure', { name, exact: true }).locator('svg.recharts-surface').waitFor()
    await page.getByLabel('Group by').selectOption({ label: 'Age' })
    await see('45 to 64')
    await check('evaluate')

    await page.getByLabel('Horizon in days').fill('9999')
    await see('Give a whole number from 1 to 1,825.')
    await page.getByLabel('Horizon in days').fill('3')
    await see('too few outcomes to score')
    await see("By Riley's criteria")
    await page.getByLabel('Horizon in days').fill('')
    await page.getByLabel('Evaluate on').selectOption({ label: 'other (external)' })
    await see('Within 5 years, on other')
    expect(await figure('Codes never seen')).toMatch(/%$/)

    await page.getByLabel('Appearance').selectOption('dark')
    await page.getByRole('button', { name: 'Save the report…' }).press('Enter')
    for (const format of ['HTML', 'PDF']) {
      const path = join(home, `report.${format.toLowerCase()}`)
      await answerDialogs(path)
      await click(`Save as ${format}…`)
      await expect
        .poll(() => readFileSync(path, 'latin1'), { timeout: 60_000 })
        .toMatch(format === 'PDF' ? /^%PDF[^]*\/Title \(Calibration\)/ : /External validation<\/h2>/)
      await see('Saved.')
    }
    await check('evaluate-report-dark')
  }, 240_000)
})
