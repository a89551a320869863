// A made-up NVIDIA card. The engine computes on the processor, but says that it is on a GPU and fails as one does.
import { writeFileSync } from 'node:fs'
import { delimiter, join, resolve } from 'node:path'
import { tempFolder } from './folders.ts'

/** `env` is for the command line; the window also needs `ESPALIER_NODE`, as Electron starts without Node's options. */
export function mockGpu(behaviour) {
  const folder = tempFolder()
  const program = (name, line) => writeFileSync(join(folder, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 })
  const preload = resolve(import.meta.dirname, 'mock-gpu-binding.cjs')
  program('nvidia-smi', 'echo "Mock A100"')
  program('engine-node', `exec '${process.execPath}' --require '${preload}' "$@"`)
  const set = (to) => writeFileSync(join(folder, 'behaviour'), to)
  set(behaviour)
  const env = { PATH: folder + delimiter + process.env.PATH, MOCK_GPU: join(folder, 'behaviour') }
  return {
    set,
    env: { ...env, NODE_OPTIONS: `--require "${preload}"` },
    windowEnv: { ...env, ESPALIER_NODE: join(folder, 'engine-node') },
  }
}
