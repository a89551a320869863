// Adam as PyTorch computes it, on TensorFlow's fused update.
import type { HostTensors } from '../../core/tensor-file.ts'
import { gradients } from './gradients.ts'
import { type Tensor, attribute } from './graph.ts'
import { halfSquaredNorm, maximum, mul, rsqrt, stack, sumAll } from './ops.ts'
import { scalar } from './session.ts'

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8]

/** Scales all gradients alike, so that their joint norm is at most `limit`. */
function clipped(all: Tensor[], limit: number): Tensor[] {
  const squaredNorm = mul(sumAll(stack(all.map(halfSquaredNorm))), 2)
  const scale = mul(rsqrt(maximum(squaredNorm, limit ** 2)), limit)
  return all.map((gradient) => mul(gradient, scale))
}

/** Returns `loss` as it was before the update, which fetching it performs. Feed it `adamFeeds`. */
export function adamStep(loss: Tensor, clipNorm?: number): Tensor {
  const { graph } = loss
  const all = [...graph.variables.values()].filter(({ trainable }) => trainable)
  const found = gradients(
    loss,
    all.map(({ value }) => value),
  )
  const parameters = all.filter(({ value }) => found.has(value))
  const raw = parameters.map(({ value }) => found.get(value)!)
  const slopes = clipNorm ? clipped(raw, clipNorm) : raw

  // The bias corrections are folded into the fed rate and epsilon, so the op's own are switched off with zeros.
  const [rate, epsilon] = ['adam.rate', 'adam.epsilon'].map((name) => graph.input(name, 'float', []))
  const settings = [graph.constant(0), graph.constant(0), rate, graph.constant(BETA1), graph.constant(BETA2), epsilon]
  const updates = parameters.map(({ name, handle, value }, at) => {
    const moments = ['m', 'v'].map((moment) => graph.variable(`adam.${moment}.${name}`, value.shape, 0, false).handle)
    const inputs = [handle, ...moments, ...settings.map(({ ref }) => ref), slopes[at].ref]
    return graph.node('ResourceApplyAdam', inputs, { T: attribute.type('float') })
  })
  return graph.after(updates, loss)
}

/** `step` counts from 1. */
export function adamFeeds(step: number, rate: number): HostTensors {
  const correction = Math.sqrt(1 - BETA2 ** step)
  return {
    'adam.rate': scalar((rate * correction) / (1 - BETA1 ** step)),
    'adam.epsilon': scalar(EPSILON * correction),
  }
}
