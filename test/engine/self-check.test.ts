import { beforeAll, expect, test } from 'vitest'
import { selfCheck } from '../../src/engine/self-check.ts'
import { describeEngine } from '../../src/engine/tensorflow.ts'
import checked from './tensorflow-ops.json' with { type: 'json' }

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

// docs/gpu.md says how to check an operation before adding it to the list.
test('the engine emits only operations, types and attributes that have a GPU kernel in the versions that users get', () => {
  const used = graphs.flatMap(({ uses }) =>
    uses.map(({ op, attributes }) => [op, ...Object.entries(attributes).map(spelled).toSorted()].join(' ')),
  )
  expect([...new Set(used)].toSorted()).toEqual(Object.keys(checked).toSorted())
  // Kernels that keep their data in the host's memory may handle shapes, keys and indices, and never a float.
  for (const [use, { gpu }] of Object.entries(checked))
    expect(use.includes('=float') ? ['device'] : ['device', 'host'], use).toContain(gpu)
})

test.runIf(process.env.ESPALIER_EXPECTED_TENSORFLOW)('the TensorFlow under test is the one that was asked for', () => {
  expect(describeEngine().tensorflow).toBe(process.env.ESPALIER_EXPECTED_TENSORFLOW)
})
