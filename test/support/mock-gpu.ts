// A made-up NVIDIA card, beside a smaller one for the display. The engine computes on the processor, but says that it is on a GPU and fails as one does.
import { writeFileSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { tempFolder } from './folders.ts'

/** `env` is for the command line; the window also needs `ESPALIER_NODE`, as Electron starts without Node's options. */
export function mockGpu(behaviour) {
  const folder = tempFolder()
  const program = (name, line) => writeFileSync(join(folder, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 })
  const preload = resolve(import.meta.dirname, 'mock-gpu-binding.cjs')
  const holders = join(folder, 'holders')
  program('nvidia-smi', `case $1 in *compute-apps*) cat '${holders}';; *) printf 'Mock T400\\nMock A100\\n';; esac`)
  writeFileSync(holders, '1, Mock T400\n')
  program('engine-node', `exec '${process.execPath}' --require '${preload}' "$@"`)
  const set = (to) => writeFileSync(join(folder, 'behaviour'), to)
  set(behaviour)
  const env = { PATH: folder + delimiter + process.env.PATH, MOCK_GPU: folder }
  return {
    set,
    env: { ...env, NODE_OPTIONS: `--require "${preload}"` },
    windowEnv: { ...env, ESPALIER_NODE: join(folder, 'engine-node') },
  }
}
