// npm run dist: the installers for this kind of computer, in dist/.
import { createHash } from 'node:crypto'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { requireProgram, say } from '../setup/steps.mjs'
import { DIST, buildApp } from './app.ts'
import { makeLinuxInstallers } from './linux.ts'

const isLinux = process.platform === 'linux'
if (isLinux) {
  for (const program of ['dpkg-deb', 'xz', 'readelf'])
    requireProgram(program, 'On Debian or Ubuntu: sudo apt-get install dpkg xz-utils binutils')
}

// A workflow passes a missing secret as empty text, which electron-builder would take for a certificate.
for (const [name, value] of Object.entries(process.env))
  if (value === '' && /CSC_|APPLE_/.test(name)) delete process.env[name]
process.umask(0o022)
rmSync(DIST, { recursive: true, force: true })
const built = await buildApp(process.env.ELECTRON_EXEC_PATH!)
for (const path of isLinux ? makeLinuxInstallers() : built) {
  const bytes = readFileSync(path)
  writeFileSync(`${path}.sha256`, `${createHash('sha256').update(bytes).digest('hex')}  ${basename(path)}\n`)
  say(`Made ${path} (${Math.round(bytes.length / 1e6)} MB).`)
}
