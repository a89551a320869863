// Loaded before the engine, this stands between it and TensorFlow's binding. The folder MOCK_GPU says how the card behaves.
const { appendFileSync, readFileSync } = require('node:fs')

const CALLS_BEFORE_FAILING = 12
const MOST_TOKENS = 600

function asOnGpu(real, behaviour) {
  const cells = new Map()
  let calls = 0
  return {
    ...Object.fromEntries(Object.getOwnPropertyNames(real).map((name) => [name, real[name]])),
    isUsingGpuDevice: () => true,
    createTensor(shape, type, data) {
      const id = real.createTensor(shape, type, data)
      // The binding would carry any other type to the card and back.
      if (type !== real.TF_INT32) throw new Error('A feed left the host too early.')
      cells.set(id, shape.length === 1 ? data.length : 0)
      return id
    },
    runSavedModel(model, feeds, ...rest) {
      const isLate = ++calls > CALLS_BEFORE_FAILING
      if (behaviour === 'aborts' && isLate) process.kill(process.pid, 'SIGKILL')
      if (behaviour === 'fails' && isLate) throw new Error('Session fail to run with error: Blas xGEMM launch failed')
      if (behaviour === 'is small' && feeds.some((id) => cells.get(id) > MOST_TOKENS))
        throw new Error('Session fail to run with error: OOM when allocating tensor with shape[64,4,32,32]')
      return real.runSavedModel(model, feeds, ...rest)
    },
    tensorDataSync(id) {
      const data = real.tensorDataSync(id)
      return behaviour === 'miscalculates' && data.length === 1 ? data.map((value) => value * 1.01) : data
    },
  }
}

const { dlopen } = process
process.dlopen = (loaded, path, ...rest) => {
  const isCardSeen = path.endsWith('tfjs_binding.node') && process.env.CUDA_VISIBLE_DEVICES !== '-1'
  const behaviour = isCardSeen ? readFileSync(`${process.env.MOCK_GPU}/behaviour`, 'utf8') : 'is idle'
  if (behaviour === 'does not start') process.kill(process.pid, 'SIGKILL')
  dlopen(loaded, path, ...rest)
  if (behaviour === 'is idle') return
  appendFileSync(`${process.env.MOCK_GPU}/holders`, `${process.pid}, Mock A100\n`)
  loaded.exports = asOnGpu(loaded.exports, behaviour)
}
