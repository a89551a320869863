// One graph that holds a model, its gradients and its optimizer, so that a whole step is one call into TensorFlow.
import { sum } from '../core/arrays.ts'
import type { EncoderConfig } from '../core/model-files.ts'
import { hash32 } from '../core/random.ts'
import type { HostTensors } from '../core/tensor-file.ts'
import { adamFeeds, adamStep } from './graph/adam.ts'
import { AVERAGE, withMovingAverage } from './graph/average.ts'
import { keyedDropout, noDropout } from './graph/functions.ts'
import { Graph, type Tensor } from './graph/graph.ts'
import { div, sumAll } from './graph/ops.ts'
import { Session, scalar } from './graph/session.ts'
import type { Pass } from './model/bert.ts'

/** A loss for each item of a batch: each masked code, or each patient. */
export type Objective = (pass: Pass) => Tensor

/** With `averagedSteps`, the trainer also keeps a moving average of the weights over about that many steps. */
type TrainerSettings = { seed: number; dropout: number; clipNorm?: number; averagedSteps?: number }

export class Trainer implements Disposable {
  private readonly session: Session
  private readonly update: Tensor
  private readonly losses: Tensor
  private readonly dropoutKey: number
  private readonly averagedSteps?: number

  constructor(
    config: EncoderConfig,
    objective: Objective,
    { seed, dropout, clipNorm, averagedSteps }: TrainerSettings,
  ) {
    const graph = new Graph()
    const noisy = objective({ graph, config, dropout: keyedDropout(dropout, graph.input('dropoutKey', 'int32', [2])) })
    const update = adamStep(div(sumAll(noisy), graph.input('items', 'float', [])), clipNorm)
    this.update = averagedSteps ? withMovingAverage(update) : update
    this.averagedSteps = averagedSteps
    this.losses = objective({ graph, config, dropout: noDropout })
    this.session = new Session(graph, seed)
    this.dropoutKey = hash32(`${seed} dropout`)
  }

  /** Returns the mean loss over `items`, before the update. `step` counts from 1, and decides the dropout. */
  step(feeds: HostTensors, items: number, step: number, rate: number): number {
    const dropoutKey = { shape: [2], data: Int32Array.of(this.dropoutKey, step) }
    // At first the average forgets faster, so that it owes nothing to its starting zeros.
    const share = scalar(Math.max(1 / (this.averagedSteps ?? 1), 2 / (step + 1)))
    const all = { ...feeds, ...adamFeeds(step, rate), items: scalar(items), dropoutKey, 'average.share': share }
    return this.session.run(all, [this.update])[0].data[0]
  }

  /** Without dropout, and without learning. */
  totalLoss(feeds: HostTensors): number {
    return sum(this.session.run(feeds, [this.losses])[0].data)
  }

  weights(): HostTensors {
    return this.session.read(({ trainable }) => trainable)
  }

  /** Does `work` with the averaged weights, if any are kept, in place of the latest. */
  withAverage(work: () => void): void {
    if (!this.averagedSteps) return work()
    const latest = this.weights()
    const averages = Object.entries(this.session.read(({ name }) => name.startsWith(AVERAGE)))
    this.load(Object.fromEntries(averages.map(([name, value]) => [name.slice(AVERAGE.length), value])))
    work()
    this.load(latest)
  }

  /** The weights, their averages and the optimizer's moments. */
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
