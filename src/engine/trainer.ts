// One graph that holds a model, its gradients and its optimizer, so that a whole step is one call into TensorFlow.
import { sum } from '../core/arrays.ts'
import type { EncoderConfig } from '../core/model-files.ts'
import { hash32 } from '../core/random.ts'
import type { HostTensors } from '../core/tensor-file.ts'
import { adamFeeds, adamStep } from './graph/adam.ts'
import { keyedDropout, noDropout } from './graph/functions.ts'
import { Graph, type Tensor } from './graph/graph.ts'
import { div, sumAll } from './graph/ops.ts'
import { Session, scalar } from './graph/session.ts'
import type { Pass } from './model/bert.ts'

/** A loss for each item of a batch: each masked code, or each patient. */
export type Objective = (pass: Pass) => Tensor

export type TrainerSettings = { seed: number; dropout: number; clipNorm?: number }

export class Trainer implements Disposable {
  private readonly session: Session
  private readonly update: Tensor
  private readonly losses: Tensor
  private readonly dropoutKey: number

  constructor(config: EncoderConfig, objective: Objective, { seed, dropout, clipNorm }: TrainerSettings) {
    const graph = new Graph()
    const noisy = objective({ graph, config, dropout: keyedDropout(dropout, graph.input('dropoutKey', 'int32', [2])) })
    this.update = adamStep(div(sumAll(noisy), graph.input('items', 'float', [])), clipNorm)
    this.losses = objective({ graph, config, dropout: noDropout })
    this.session = new Session(graph, seed)
    this.dropoutKey = hash32(`${seed} dropout`)
  }

  /** Returns the mean loss over `items`, before the update. `step` counts from 1, and decides the dropout. */
  step(feeds: HostTensors, items: number, step: number, rate: number): number {
    const dropoutKey = { shape: [2], data: Int32Array.of(this.dropoutKey, step) }
    const all = { ...feeds, ...adamFeeds(step, rate), items: scalar(items), dropoutKey }
    return this.session.run(all, [this.update])[0].data[0]
  }

  /** Without dropout, and without learning. */
  totalLoss(feeds: HostTensors): number {
    return sum(this.session.run(feeds, [this.losses])[0].data)
  }

  weights(): HostTensors {
    return this.session.read(({ trainable }) => trainable)
  }

  /** The weights and the optimizer's moments. */
  state(): HostTensors {
    return this.session.read(() => true)
  }

  load(values: HostTensors): void {
    this.session.write(values)
  }

  [Symbol.dispose](): void {
    this.session[Symbol.dispose]()
  }
}
