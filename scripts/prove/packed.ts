// Installs the source package with the README's commands, and runs the sample study from it.
import assert from 'node:assert/strict'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT, run, say } from '../setup/steps.mjs'

/** A git URL gives the last commit; a tarball gives the files as they are. Both need the network to set up. */
export function provePacked(kind: 'tarball' | 'git', scratch: string): void {
  mkdirSync(scratch)
  const pack = (): string => run('npm', ['pack', '--silent', '--pack-destination', scratch]).trim()
  const source = kind === 'git' ? `git+${pathToFileURL(ROOT)}` : join(scratch, pack())
  run('npm', ['install', '--global', '--ignore-scripts', '--prefix', scratch, source], { cwd: scratch })
  const output = run(join(scratch, 'bin', 'espalier'), ['sample', '--json', '--workspace', 'workspace'], {
    cwd: scratch,
  })
  assert.ok(JSON.parse(output).test.transformer.harrellC > 0.6, 'the model learned nothing')
  say('  It installed, set itself up and ran the sample study.')
}
