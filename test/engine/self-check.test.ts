import { beforeAll, describe, expect, test } from 'vitest'
import { selfCheck } from '../../src/engine/checks/self-check.ts'
import { describeEngine } from '../../src/engine/tensorflow.ts'
import kernels from './tensorflow-ops.json' with { type: 'json' }

const graphs = []
let result
beforeAll(() => void (result = selfCheck((graph) => graphs.push(graph))))

test("the built-in check gives PyTorch's losses, and every probe learns", () => {
  const { referenceGap, probeLosses } = result
  expect(referenceGap).toBeLessThan(1e-5)
  expect(probeLosses).toHaveLength(16)
  for (const first of [0, 4, 8, 12]) expect(probeLosses[first + 3]).toBeLessThan(probeLosses[first])
})

const spelled = ([name, value]) => (value.startsWith('type:') ? `${name}=${value.slice(8).toLowerCase()}` : name)
const keyOf = ({ op, attributes }) => [op, ...Object.entries(attributes).map(spelled).toSorted()].join(' ')

/** Each value that one node hands to another, with the memory that it leaves and the memory that it is wanted in. */
function handovers({ uses }) {
  const byName = new Map(uses.map((use) => [use.name, use]))
  const dataOf = ({ inputs }) => inputs.filter((input) => !input.startsWith('^')).map((input) => input.split(':'))
  const fixed = new Set()
  return uses.flatMap((use) => {
    const sources = dataOf(use)
    if (use.op === 'Const' || (sources.length > 0 && sources.every(([name]) => fixed.has(name)))) fixed.add(use.name)
    // A list of inputs is one entry, and comes first.
    const { inputs } = kernels[keyOf(use)]
    const wanted = [...sources.slice(inputs.length).map(() => inputs[0]), ...inputs]
    return sources.map(([name, output = 0], at) => {
      const source = byName.get(name)
      // What is fed starts on the host.
      const from = source.op === 'Placeholder' ? 'feed' : kernels[keyOf(source)].outputs[output]
      return { from, to: wanted[at], isFixed: fixed.has(name), text: `${keyOf(source)} → ${keyOf(use)}` }
    })
  })
}

// bench/gpu_kernels.py writes the list, from the kernels that a CUDA build of TensorFlow has.
describe('on a GPU', () => {
  const where = (holds) => [...new Set(graphs.flatMap(handovers).flatMap((each) => (holds(each) ? [each.text] : [])))]

  test('every operation that the engine emits has a kernel for its types and attributes', () => {
    expect([...new Set(graphs.flatMap(({ uses }) => uses.map(keyOf)))].toSorted()).toEqual(Object.keys(kernels))
  })

  test('no operation waits for a value to come back from the device', () => {
    expect(where(({ from, to }) => from === 'device' && to === 'host')).toEqual([])
  })

  test('only the batch and the keys of its dropout go to the device', () => {
    const sent = where(({ from, to }) => from === 'host' && to === 'device')
    expect(sent).toEqual([
      'StatelessRandomGetKeyCounter Tseed=int32 → AddV2 T=uint64',
      'StatelessRandomGetKeyCounter Tseed=int32 → StatelessRandomUniformFullIntV2 Tshape=int32 dtype=int32',
      'Reshape T=int32 → TensorScatterAdd T=float Tindices=int32',
    ])
    expect(where(({ from, to, isFixed }) => isFixed && from === 'host' && to === 'device')).toEqual([])
  })
})

test.runIf(process.env.ESPALIER_EXPECTED_TENSORFLOW)('the TensorFlow under test is the one that was asked for', () => {
  expect(describeEngine().tensorflow).toBe(process.env.ESPALIER_EXPECTED_TENSORFLOW)
})
