// Whether this computer can show the window, and what to do if not.
import { spawnSync } from 'node:child_process'
import { SetupError } from './steps.mjs'

export const hasDisplay = () =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)

/** @param {string} electron @returns {string | undefined} the problem and its remedy */
export function missingLibraries(electron) {
  if (process.platform !== 'linux') return undefined
  const listing = spawnSync('ldd', [electron], { encoding: 'utf8' }).stdout ?? ''
  const missing = new Set([...listing.matchAll(/(\S+) => not found/g)].map((match) => match[1]))
  if (missing.size === 0) return undefined
  return (
    `The window needs system libraries that are missing: ${[...missing].join(', ')}.\n` +
    'On Debian or Ubuntu: sudo apt-get install libgtk-3-0 libnss3 libasound2 libgbm1 libx11-xcb1'
  )
}

/** @param {string} electron @returns {string[]} the flags that Electron needs here */
export function windowFlags(electron) {
  const problem = missingLibraries(electron)
  if (problem) throw new SetupError(problem)
  // Chromium refuses to start as root with its sandbox on.
  return process.getuid?.() === 0 ? ['--no-sandbox'] : []
}
