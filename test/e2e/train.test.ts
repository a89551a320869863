import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Service } from '../../src/service/service.ts'
import { BUILT, commandLine } from '../support/cli.ts'
import { tempFolder } from '../support/folders.ts'
import { opened } from '../support/opened.ts'
import { SMALL_STUDY, smallExtract } from '../support/small-study.ts'
import { windowProblem } from '../support/window.ts'

const TRAINING_MS = 240_000

test.skipIf(windowProblem)('a sweep is queued, paused, compared, and its encoder exported and reused', async () => {
  const home = tempFolder()
  const workspace = join(home, 'workspace')
  {
    await using service = new Service(workspace, { node: process.execPath, folder: BUILT })
    await service.extracts.import({ paths: [smallExtract()], options: {} }, 'small')
    service.saveStudy({ version: 1, ...SMALL_STUDY, training: {}, split: { validationShare: 0.3 } })
  }
  const { page, click, see, check, answerDialogs } = await opened(home)
  const radio = (name) => page.getByRole('radio', { name, exact: true })
  await page.setViewportSize({ width: 1280, height: 720 })
  await click('Train')
  await see('Suits most studies')
  await see(/to pretrain and up to .* GB of memory/)
  await check('train-new')

  await radio('The latest in time').check()
  await see('The test period starts on')
  await radio('Quick look').check()
  await see('A tiny model pretrains for 3 epochs')
  await check('train-calendar')
  await radio('A random fifth').check()

  await click('Sweep…')
  for (const share of ['50%', '100%']) await page.getByRole('checkbox', { name: share }).check()
  await check('train-sweep')
  await click('Queue 2 runs')
  await click('Pause')
  await see('Runs behind it wait too')
  await check('train-paused')
  await click('Resume')
  await see('How good is it?', TRAINING_MS)
  await page.emulateMedia({ colorScheme: 'dark' })
  await check('train-done-dark')
  await page.emulateMedia({ colorScheme: 'light' })

  await radio('Comparison').check()
  await see('training.share', TRAINING_MS)
  await check('train-comparison')
  const { runs } = await commandLine(workspace).json('compare', 'run-1', 'run-2')
  const scores = await page.getByRole('figure', { name: 'On validation patients' }).innerText()
  for (const { validation } of runs) expect(scores).toContain(validation.harrellC.toFixed(3))

  await radio('Encoders').check()
  await answerDialogs(join(home, 'carried'))
  await click('Export encoder of run-2')
  await see('It holds no patient ids')
  expect(existsSync(join(home, 'carried', 'config.json'))).toBe(true)
  await answerDialogs(join(home, 'carried', 'vocab.txt'))
  await click('Import a model…')
  await see('is not a safetensors file')
  await answerDialogs(join(home, 'carried', 'model.safetensors'))
  await click('Import a model…')
  await page
    .getByRole('listitem')
    .filter({ hasText: 'Imported on' })
    .getByRole('button', { name: 'Use in this study' })
    .click()
  await see("The encoder of carried never saw this study's test patients")
  await page.getByText('Expert settings').click()
  await check('train-encoders')
  await page.getByLabel('Split seed').fill('2')
  await see('may have seen')
  expect(await page.getByRole('button', { name: 'Start training' }).isDisabled()).toBe(true)
})
