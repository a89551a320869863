// The engine process. TensorFlow loads on the first call, so that a failure to load reaches the caller as an answer.
import { serveParent } from '../core/child-process.ts'
import { type ModelCard, readSequences } from '../core/model-files.ts'
import { fromLists } from '../core/sequence/sequence-set.ts'
import { readTensorFile, writeTensorFile } from '../core/tensor-file.ts'
import type { EngineCalls } from '../shared/engine-calls.ts'

const handlers: EngineCalls = {
  describe: async () => (await import('./tensorflow.ts')).describeEngine(),

  train: async (job, report) => (await import('./train.ts')).train(job, report),

  async rates({ model, sequences }) {
    const { predictRates } = await import('./predict.ts')
    const { details, tensors } = readTensorFile<ModelCard>(model)
    const { shape, data } = await predictRates(details, tensors, fromLists(sequences))
    const cells = shape[1] * shape[2]
    return Array.from({ length: shape[0] }, (_, row) => [...data.subarray(row * cells, (row + 1) * cells)])
  },

  async predict(files, report) {
    const { predictRates } = await import('./predict.ts')
    const { details, tensors } = readTensorFile<ModelCard>(files.model)
    const rates = await predictRates(details, tensors, readSequences(files.sequences), report)
    writeTensorFile(files.rates, { rates }, null)
    return null
  },
}

serveParent(handlers)
