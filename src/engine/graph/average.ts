// A moving average of the weights, kept on the device. It is steadier than the latest step's weights.
import { type Tensor, type Variable, attribute } from './graph.ts'
import { mul, sub } from './ops.ts'

export const AVERAGE = 'average.'

/** Returns `update`, which now also moves each average towards its new weight by the fed `average.share`. */
export function withMovingAverage(update: Tensor, parameters: Variable[]): Tensor {
  const { graph } = update
  const share = graph.input('average.share', 'float', [])
  const moves = parameters.map(({ name, handle, value: { shape } }) => {
    const read = graph.node('ReadVariableOp', [handle, `^${update.ref.split(':')[0]}`], {
      dtype: attribute.type('float'),
    })
    const average = graph.variable(AVERAGE + name, shape, 0, false)
    return graph.assign(average, mul(sub(graph.tensor(`${read}:0`, 'float', shape), average.value), share), 'add')
  })
  return graph.after(moves, update)
}
