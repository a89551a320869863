// Loaded before the engine, this stands between it and TensorFlow's binding. The file MOCK_GPU says how the card behaves.
const { readFileSync } = require('node:fs')

const CALLS_BEFORE_FAILING = 12
const MOST_FEED_CELLS = 4000

function asOnGpu(real, behaviour) {
  const cells = new Map()
  let calls = 0
  return {
    ...Object.fromEntries(Object.getOwnPropertyNames(real).map((name) => [name, real[name]])),
    isUsingGpuDevice: () => true,
    createTensor(shape, type, data) {
      const id = real.createTensor(shape, type, data)
      cells.set(id, type === real.TF_INT32 ? data.length : 0)
      return id
    },
    runSavedModel(model, feeds, ...rest) {
      const isLate = ++calls > CALLS_BEFORE_FAILING
      if (behaviour === 'aborts' && isLate) process.kill(process.pid, 'SIGKILL')
      if (behaviour === 'fails' && isLate) throw new Error('Session fail to run with error: Blas xGEMM launch failed')
      if (behaviour === 'is small' && feeds.some((id) => cells.get(id) > MOST_FEED_CELLS))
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
  const behaviour = isCardSeen ? readFileSync(process.env.MOCK_GPU, 'utf8') : 'is idle'
  if (behaviour === 'does not start') process.kill(process.pid, 'SIGKILL')
  dlopen(loaded, path, ...rest)
  if (behaviour !== 'is idle') loaded.exports = asOnGpu(loaded.exports, behaviour)
}
