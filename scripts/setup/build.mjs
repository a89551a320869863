// Builds out/ when a source has changed.
import { createHash } from 'node:crypto'
import { readFileSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { MODULES, ROOT, environmentFor, once, run, say } from './steps.mjs'

/** @returns {string} */
function sourceHash() {
  const inFolders = ['src', 'resources'].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, String(name))),
  )
  const hash = createHash('sha256')
  for (const file of [...inFolders.toSorted(), 'electron.vite.config.ts', 'package.json', 'package-lock.json']) {
    if (statSync(join(ROOT, file), { throwIfNoEntry: false })?.isFile())
      hash.update(file).update(readFileSync(join(ROOT, file)))
  }
  return hash.digest('hex')
}

/** @param {string} node */
export async function ensureBuild(node) {
  await once(join(ROOT, 'out', 'build.stamp'), sourceHash(), () => {
    say('Building…')
    run(node, [join(MODULES, 'electron-vite', 'bin', 'electron-vite.js'), 'build'], { env: environmentFor(node) })
  })
}
