// npm run bench -- hugging-face PYTHON
// PYTHON has torch, transformers and safetensors. It loads each export by itself, and must get the engine's states.
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { indices } from '../src/domain/base/arrays.ts'
import { splitOf } from '../src/domain/cohort/splits/split.ts'
import { collate } from '../src/domain/features/sequences/batches.ts'
import type { FlatSequence } from '../src/domain/features/sequences/flatten.ts'
import { encodeSequences } from '../src/domain/features/sequences/sequence-set.ts'
import type { ModelCard } from '../src/domain/models/transformer/card.ts'
import type { StudyFile } from '../src/domain/study/study.ts'
import { Graph } from '../src/engine/graph/graph.ts'
import { noDropout } from '../src/engine/graph/noise.ts'
import { Session } from '../src/engine/graph/session.ts'
import { encode } from '../src/engine/models/transformer/network/bert.ts'
import { cellsWhere, encoderFeeds } from '../src/engine/models/transformer/network/feeds.ts'
import { writeSampleExtract } from '../src/import/sample/sample.ts'
import { Service } from '../src/service/service.ts'
import { readTensorFile } from '../src/store/files/tensor-file.ts'
import { CLI, scratchCommandLine } from './cli.ts'

const TOLERANCE = 1e-4
const MODELS: Record<string, StudyFile['model']> = {
  'tiny, plain': { debias: false },
  'small, debiased': { preset: 'small', debias: true },
  'tiny, codes alone': { embeddings: { age: false, visit: false, position: false, time: false } },
}
/** Training patients, all of whose codes have a token. */
const PATIENTS = indices(60)
  .map((number) => `SYN-${String(number + 1).padStart(5, '0')}`)
  .filter((id) => splitOf(1, id) === 'train')

/** From the run's own file, in one padded batch. */
function engineStates(path: string, sequences: FlatSequence[]): ArrayLike<number> {
  const { details, tensors } = readTensorFile<ModelCard>(path, (name) => name.startsWith('bert.'))
  const { encoder: config, vocabulary } = details
  const set = encodeSequences(
    sequences.map((sequence) => ({ ...sequence, demographics: [] })),
    vocabulary,
  )
  const batch = collate(set, indices(sequences.length))
  const graph = new Graph()
  const states = encode({ graph, config, vocabulary, isComposed: true, dropout: noDropout })
  using session = new Session(graph)
  session.write(tensors)
  return session.run(encoderFeeds(batch, config, cellsWhere(batch), vocabulary), [states])[0].data
}

const python = process.argv[2] ?? 'python3'
using cli = scratchCommandLine()
// An export may not lie inside a workspace.
using outside = scratchCommandLine()
await using service = new Service(cli.folder, { node: process.execPath, folder: dirname(CLI) })
cli.run('import', writeSampleExtract(join(cli.folder, 'source'), 600), '--name', 'sample')

const results: Record<string, object> = {}
for (const [name, model] of Object.entries(MODELS)) {
  const study: StudyFile = { version: 1, extract: 'sample', model, training: { pretrainEpochs: 2 } }
  const { id } = await service.runs.ended(await service.training.start(study))
  const [exported, sequenceFile] = [join(outside.folder, `export-${id}`), join(outside.folder, 'sequences.json')]
  cli.run('export-model', id, '--out', exported, '--min-count', '1')

  const sequences = (
    await Promise.all(PATIENTS.map((patient) => service.call('sequence.tokens', { study, patient })))
  ).map(({ tokens, visitIds, ages, daysBefore, mask }) => {
    const real = <T>(row: T[]): T[] => row.filter((_, at) => mask[at])
    return { tokens: real(tokens), visitIds: real(visitIds), ages: real(ages), daysBefore: real(daysBefore) }
  })
  writeFileSync(sequenceFile, JSON.stringify(sequences))
  const printed = execFileSync(python, [join(import.meta.dirname, 'hugging_face.py'), exported, sequenceFile], {
    env: { ...process.env, HF_HUB_OFFLINE: '1', TRANSFORMERS_VERBOSITY: 'error' },
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  const theirs: number[] = JSON.parse(printed).flat(2)
  const ours = engineStates(join(cli.folder, 'runs', id, 'encoder.safetensors'), sequences)
  const difference = theirs.reduce((most, value, at) => Math.max(most, Math.abs(value - ours[at])), 0)
  if (theirs.length !== ours.length || !(difference < TOLERANCE)) process.exitCode = 1
  results[name] = { patients: sequences.length, values: ours.length, 'largest difference': difference.toExponential(1) }
}
console.table(results)
