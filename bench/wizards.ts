// npm run bench -- wizards [FOLDER]
// Times the wizards in the real window, on 190,000 made-up patients with 20 events each, half of them results. Or on
// another extract with ICD-10 codes for diabetes (E11) and heart failure (I50), and then without a threshold.
import { execFileSync } from 'node:child_process'
import { join, resolve } from 'node:path'
import type { Page } from 'playwright-core'
import { CLI, scratchCommandLine } from './cli.ts'
import { writeExtract } from './made-up-extract.ts'

const AGES = [20, 30, 40, 50, 60, 25, 35, 45, 55, 65, 19]
const QUERIES = ['h', 'heart', 'heart failure', 'e', 'e1', 'e11.9', 'ICD10CM:I5*', 'type 2', 'zzz', '0', 'diabetes']

type Driver = { page: Page; close: () => Promise<void> } & Record<'click' | 'see', (text: string) => Promise<void>>
// The tests' helpers carry no types, so this one is loaded where the compiler does not follow.
const helper = new URL('../test/support/window.ts', import.meta.url).href
const { openWindow }: { openWindow: (home: string) => Promise<Driver> } = await import(helper)

using scratch = scratchCommandLine()
const workspace = ['--workspace', join(scratch.folder, 'workspace')]
const isMadeUp = process.argv[2] === undefined
const source = isMadeUp ? join(scratch.folder, 'source') : resolve(process.argv[2])
if (isMadeUp) writeExtract(source, { patients: 190_000, eventsEach: 20, shareWithValues: 0.5 })
execFileSync(process.execPath, [CLI, 'import', source, '--name', 'bench', ...workspace])
const { page, click, see, close } = await openWindow(scratch.folder)

/** From the edit's input event to the frame in which the results are no longer marked stale. */
async function edit(label: string, value: number): Promise<number> {
  await page.evaluate(`window.timing = new Promise((done) => addEventListener('input', ({ timeStamp }) => {
    const isStale = () => document.querySelector('[aria-label=Results] > [aria-busy=true]')
    let wasStale = false
    const look = () => (wasStale && !isStale() ? done(performance.now() - timeStamp) : ((wasStale ||= isStale()), requestAnimationFrame(look)))
    look()
  }, { once: true })), null`)
  await page.getByLabel(label).fill(String(value))
  const taken: number = await page.evaluate('timing')
  await page.locator('[aria-busy=true], .loading').first().waitFor({ state: 'detached' })
  return taken
}

/** From the window's call to its answer. */
const search = (query: string): Promise<number> =>
  page.evaluate(`(async (started) => {
    const { failure } = await espalier.call('codes.search', ${JSON.stringify({ extract: 'bench', query })})
    if (failure) throw new Error(failure.message)
    return performance.now() - started
  })(performance.now())`)

async function timings<T>(inputs: T[], time: (input: T) => Promise<number>): Promise<Record<string, number>> {
  const taken: number[] = []
  for (const input of inputs) taken.push(Math.round(await time(input)))
  const sorted = taken.toSorted((a, b) => a - b)
  return { times: taken.length, 'median ms': sorted[sorted.length >> 1], 'slowest ms': sorted.at(-1)! }
}

/** From the click to the frame that has `result`. The page times that itself: from outside, it is looked at only twice a second. */
async function once(action: string, result: string): Promise<Record<string, number>> {
  await page.evaluate(`window.timing = new Promise((done) => addEventListener('click', ({ timeStamp }) => {
    const watcher = new MutationObserver(() => {
      if (!document.body.textContent.includes(${JSON.stringify(result)})) return
      watcher.disconnect()
      requestAnimationFrame(() => done(performance.now() - timeStamp))
    })
    watcher.observe(document.body, { childList: true, subtree: true })
  }, { once: true, capture: true })), null`)
  await click(action)
  const taken = Math.round(await page.evaluate<number>('timing'))
  return { times: 1, 'median ms': taken, 'slowest ms': taken }
}

async function thresholds(): Promise<Record<string, number>> {
  await click('Add one on a measurement')
  await page.getByRole('searchbox', { name: 'Measurement codes' }).fill('2000-0')
  await page.getByRole('checkbox', { name: /2000-0/ }).check()
  await click('Done')
  await see('have no value')
  return timings([2.5, 1.5, 2, 2.8, 1.2, 2.2, 1.8, 3, 1.4, 2.6, 2.9], (limit) => edit('Upper limit, value', limit))
}

/** The ends are then compared after each edit too. */
async function agesUnderChosenEnd(): Promise<Record<string, number>> {
  await page.getByLabel('Observation ends').selectOption('lastEvent')
  await see('How the end of observation changes the risk')
  // An age that was asked about before would be answered from memory.
  return timings(AGES, (age) => edit('Youngest age', age + 2))
}

try {
  const results: Record<string, Record<string, number>> = {
    'reading the extract': await once('Start a study', 'Adults at their first code'),
    'first count': await once('Use: Heart failure after type 2 diabetes', 'Observed risk'),
    search: await timings(QUERIES, search),
    'edit an age': await timings(AGES, (age) => edit('Youngest age', age)),
    'edit the horizon': await timings([365, 730, 1095, 1460, 30, 90, 180, 540, 2190, 3650, 1800], (days) =>
      edit('Horizon, in days', days),
    ),
    'first Sequence summary': await once('Next: Sequence', 'Median tokens'),
  }
  await see('Sorted by length')
  results['edit the tokens'] = await timings([16, 32, 64], (tokens) => edit('Most tokens', tokens))
  await click('Cohort')
  if (isMadeUp) results['edit a threshold'] = await thresholds()
  results['edit an age, with a chosen end'] = await agesUnderChosenEnd()
  console.table(results)
} finally {
  await close()
}
