import type { Tensor } from './graph.ts'
import { add } from './ops.ts'

/** Adds reverse-mode differentiation of the scalar `loss` to its graph. Sources that do not reach it get no entry. */
export function gradients(loss: Tensor, sources: readonly Tensor[]): Map<Tensor, Tensor> {
  const upstream = new Set([loss])
  for (const tensor of upstream) for (const [input] of tensor.rules) upstream.add(input)
  const inOrder = [...upstream].toSorted((a, b) => a.order - b.order)

  const dependent = new Set(sources)
  for (const tensor of inOrder) if (tensor.rules.some(([input]) => dependent.has(input))) dependent.add(tensor)

  const found = new Map([[loss, loss.graph.constant(1)]])
  for (const tensor of inOrder.toReversed()) {
    for (const [input, rule, addTo] of tensor.rules) {
      if (!dependent.has(input)) continue
      const [up, others] = [found.get(tensor)!, found.get(input)]
      found.set(input, others ? (addTo?.(others, up) ?? add(others, rule(up))) : rule(up))
    }
  }
  return new Map(sources.filter((source) => found.has(source)).map((source) => [source, found.get(source)!]))
}
