// The npm packages, and the two native downloads that their install scripts would have made.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CONDA_KEY, compileBinding, ensureCondaEnvironment, unpackElectron } from './conda.mjs'
import { ELECTRON_CARRIER } from './pins.mjs'
import { MODULES, ROOT, RUNTIME, downloadOrFallBack, environmentFor, once, readStamp, run, say } from './steps.mjs'

/** @param {string} node */
export async function ensurePackages(node) {
  // npm leaves the lockfile out of a packed or globally installed copy; package.json's exact versions then decide.
  const isLocked = existsSync(join(ROOT, 'package-lock.json'))
  const pins = readFileSync(join(ROOT, isLocked ? 'package-lock.json' : 'package.json'))
  const install = isLocked ? ['ci'] : ['install', '--no-package-lock', '--no-global']
  await once(join(MODULES, '.espalier.stamp'), createHash('sha256').update(pins).digest('hex'), () => {
    say('Installing npm packages…')
    run('npm', [...install, '--ignore-scripts', '--include=dev', '--no-audit', '--no-fund'], {
      env: environmentFor(node),
      shell: process.platform === 'win32',
      remedy: 'Check that npm is installed and can reach its registry, then run the command again.',
    })
  })
}

/** @param {string} node @returns {Promise<string>} the Node that can load the binding */
export async function ensureTensorFlow(node) {
  const tfjs = join(MODULES, '@tensorflow', 'tfjs-node-gpu')
  const stamp = join(tfjs, '.espalier.stamp')
  if (!['download', CONDA_KEY].includes(readStamp(stamp))) {
    const download = () => {
      run(node, [join('scripts', 'install.js'), 'gpu', 'download'], { cwd: tfjs, env: environmentFor(node) })
      run(node, ['-e', 'require(".")'], { cwd: tfjs })
      return 'download'
    }
    const fallback = () => compileBinding(tfjs).then(() => CONDA_KEY)
    writeFileSync(stamp, await downloadOrFallBack('TensorFlow (several hundred MB)', download, fallback))
  }
  // conda-forge's TensorFlow needs the C++ library that conda-forge's Node loads.
  return readStamp(stamp) === CONDA_KEY ? ensureCondaEnvironment() : node
}

/** @param {string} node @returns {Promise<string>} the path of the Electron program */
export async function ensureElectron(node) {
  const electron = join(MODULES, 'electron')
  const [folder, stamp] = [join(RUNTIME, 'electron'), join(RUNTIME, 'electron.stamp')]
  const downloaded = () => join(electron, 'dist', readFileSync(join(electron, 'path.txt'), 'utf8'))
  if (existsSync(join(electron, 'path.txt'))) return downloaded()
  if (readStamp(stamp) === ELECTRON_CARRIER.sha256) return join(folder, 'electron')
  const download = () => {
    run(node, ['install.js'], { cwd: electron, env: environmentFor(node) })
    return downloaded()
  }
  const fallback = async () => {
    await once(stamp, ELECTRON_CARRIER.sha256, () => unpackElectron(folder))
    return join(folder, 'electron')
  }
  return downloadOrFallBack('Electron', download, fallback)
}
