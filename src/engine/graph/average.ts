// A moving average of the weights, kept on the device. It is steadier than the latest step's weights.
import { type Tensor, attribute } from './graph.ts'
import { mul, sub } from './ops.ts'

export const AVERAGE = 'average.'

/** Returns `update`, which now also moves each average towards its new weight by the fed `average.share`. */
export function withMovingAverage(update: Tensor): Tensor {
  const { graph } = update
  const dtype = attribute.type('float')
  const share = graph.input('average.share', 'float', [])
  const parameters = [...graph.variables.values()].filter(({ trainable }) => trainable)
  const moves = parameters.map(({ name, handle, value: { shape } }) => {
    const read = graph.node('ReadVariableOp', [handle, `^${update.ref.split(':')[0]}`], { dtype })
    const average = graph.variable(AVERAGE + name, shape, 0, false)
    const step = mul(sub(graph.tensor(`${read}:0`, 'float', shape), average.value), share)
    return graph.node('AssignAddVariableOp', [average.handle, step.ref], { dtype })
  })
  return graph.after(moves, update)
}
