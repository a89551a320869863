// npm run prove [-- deb archive tarball git]: installs Espalier each way, and uses it. docs/releasing.md says how.
import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ROOT, run, say } from '../setup/steps.mjs'
import { type Place, USER, inside, makeBareSystem } from './bare-system.ts'
import { execute, proveInstalled } from './installed.ts'
import { provePacked } from './packed.ts'

const [DIST, RESULTS] = [join(ROOT, 'dist'), join(ROOT, 'test-results', 'installers')]

function built(ending: string): string {
  const name = existsSync(DIST) && readdirSync(DIST).find((each) => each.endsWith(ending))
  assert.ok(name, `dist/ has no ${ending} file. Run "npm run dist" first.`)
  return name
}

async function onBareSystem(root: string, work: (place: Place) => Promise<void>): Promise<void> {
  assert.equal(process.getuid?.(), 0, 'Run this as root, which it needs to make namespaces and to be another user.')
  makeBareSystem(root, run('dpkg-deb', ['--field', join(DIST, built('.deb')), 'Depends']))
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1440x960x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  try {
    const place = { root, media: DIST, display: `:${String(await once(server.stdout, 'data')).trim()}` }
    const tools = `for each in node npm cc g++ make python3 "$0"; do command -v "$each" || true; done`
    assert.equal(execute(inside(place, 'user', ['sh', '-c', tools, join(ROOT, 'bin', 'espalier.mjs')])), '')
    await work(place)
  } finally {
    server.kill()
  }
}

const WAYS: Record<string, (scratch: string) => unknown> = {
  deb: (root) =>
    onBareSystem(root, async (place) => {
      execute(inside(place, 'root', ['dpkg', '--install', `/media/${built('.deb')}`]))
      await proveInstalled({ place, folder: '/opt/espalier', commands: '/usr/bin', results: join(RESULTS, 'deb') })
      execute(
        inside(place, 'root', [
          'dpkg',
          '--purge',
          run('dpkg-deb', ['--field', join(DIST, built('.deb')), 'Package']).trim(),
        ]),
      )
      assert.ok(!existsSync(join(root, 'opt/espalier')) && existsSync(join(root, USER.home, 'second')))
      say('  Removing the package took the app away and left the workspaces.')
    }),
  archive: (root) =>
    onBareSystem(root, async (place) => {
      const parent = join(USER.home, 'My apps')
      execute(
        inside(place, 'user', ['sh', '-c', 'mkdir "$0" && tar -xf "$1" -C "$0"', parent, `/media/${built('.tar.xz')}`]),
      )
      const folder = join(parent, readdirSync(join(root, parent))[0])
      execute(inside(place, 'user', [join(folder, 'add-to-menu')]))
      await proveInstalled({ place, folder, commands: folder, results: join(RESULTS, 'archive') })
    }),
  tarball: (scratch) => provePacked('tarball', scratch),
  git: (scratch) => provePacked('git', scratch),
}

const ways = process.argv.length > 2 ? process.argv.slice(2) : ['deb', 'archive']
assert.ok(
  ways.every((way) => Object.hasOwn(WAYS, way)),
  `Name any of: ${Object.keys(WAYS).join(' ')}`,
)
process.umask(0o022)
rmSync(RESULTS, { recursive: true, force: true })
mkdirSync(RESULTS, { recursive: true })
for (const way of ways) {
  const [scratch, start] = [mkdtempSync(join(tmpdir(), 'espalier-proof-')), performance.now()]
  say(`Proving the ${way}…`)
  try {
    await WAYS[way](join(scratch, way))
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
  say(`  Proved in ${Math.round((performance.now() - start) / 1000)} s.`)
}
