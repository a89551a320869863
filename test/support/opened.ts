// The window for the length of one test, which fails if the page reports an error.
import { expect, onTestFinished } from 'vitest'
import { openWindow, windowProblem } from './window.ts'

if (windowProblem && process.env.CI) throw new Error(windowProblem)
if (windowProblem) console.warn(`The window's tests are skipped. ${windowProblem}`)

export async function opened(home, options) {
  const window = await openWindow(home, options)
  onTestFinished(async () => {
    await window.close()
    expect(window.errors).toEqual([])
  })
  const figure = (label) =>
    window.page.locator('.figures div', { hasText: label }).filter({ visible: true }).locator('dd').first().innerText()
  const check = async (name) => expect(await window.look(name)).toEqual([])
  return { ...window, figure, check }
}
