// npm run bench -- wizards FOLDER
// Times the wizards in the real window, on an extract with ICD-10 codes for diabetes (E11) and heart failure (I50).
import { execFileSync } from 'node:child_process'
import { join, resolve } from 'node:path'
import type { Page } from 'playwright-core'
import { CLI, scratchCommandLine } from './cli.ts'

const QUERIES = ['h', 'heart', 'heart failure', 'e', 'e1', 'e11.9', 'ICD10CM:I5*', 'type 2', 'zzz', '0', 'diabetes']

type Driver = { page: Page; close: () => Promise<void> } & Record<'click' | 'see', (text: string) => Promise<void>>
// The tests' helpers carry no types, so this one is loaded where the compiler does not follow.
const helper = new URL('../test/support/window.ts', import.meta.url).href
const { openWindow }: { openWindow: (home: string) => Promise<Driver> } = await import(helper)

using scratch = scratchCommandLine()
const workspace = ['--workspace', join(scratch.folder, 'workspace')]
execFileSync(process.execPath, [CLI, 'import', resolve(process.argv[2]), '--name', 'bench', ...workspace])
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

try {
  await click('Start a study')
  const started = performance.now()
  await click('Use: Heart failure after type 2 diabetes')
  await see('Observed risk')
  const firstCount = Math.round(performance.now() - started)
  const results = {
    'first count': { times: 1, 'median ms': firstCount, 'slowest ms': firstCount },
    search: await timings(QUERIES, search),
    'edit an age': await timings([20, 30, 40, 50, 60, 19], (age) => edit('Youngest age', age)),
    'edit the horizon': await timings([365, 730, 1095, 1460, 1800], (days) => edit('Horizon, in days', days)),
  }
  await click('Next: Sequence')
  await see('Sorted by length')
  console.table({ ...results, 'edit the tokens': await timings([16, 32, 64], (tokens) => edit('Most tokens', tokens)) })
} finally {
  await close()
}
