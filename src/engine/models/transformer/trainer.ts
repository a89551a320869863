// One graph that holds a model, its gradients and its optimizer, so that a whole step is one call into TensorFlow.
import { sum } from '../../../domain/base/arrays.ts'
import { hash32 } from '../../../domain/base/random.ts'
import type { HostTensor, HostTensors } from '../../../domain/base/tensors.ts'
import type { EncoderConfig } from '../../../domain/models/transformer/card.ts'
import { explained } from '../../failures.ts'
import { type AdamSettings, type Slopes, adamFeeds, adamUpdates } from '../../graph/adam.ts'
import { AVERAGE, withMovingAverage } from '../../graph/average.ts'
import { gradients } from '../../graph/gradients.ts'
import { Graph, type Tensor, type Variable } from '../../graph/graph.ts'
import { keyedDropout, noDropout } from '../../graph/noise.ts'
import { div, sumAll } from '../../graph/ops.ts'
import { Session, scalar } from '../../graph/session.ts'
import { FROM_THE_START, cellsIn } from './network/parts.ts'
import type { NoisyRows, Pass } from './network/pass.ts'

/** A loss for each item of a batch: each masked code, or each patient. */
export type Objective = (pass: Pass) => Tensor

export type TrainerSettings = AdamSettings &
  Pick<Pass, 'vocabulary'> & {
    seed: number
    dropout: number
    /** Where dropout applies. By default everywhere, as in BERT. */
    drops?: (rows: NoisyRows) => boolean
    /** Also keep a moving average of the weights over about this many steps. */
    averagedSteps?: number
    /** Something else that `evaluate` gives for each item. */
    detail?: Objective
  }

/** Gradients summed over the parts of a batch. They are set afresh in each step, so no checkpoint holds them. */
const SUM = 'sum.'

/** A pace of 0 freezes a parameter, and its gradient is never computed. */
function slopesOf(loss: Tensor, paceOf: AdamSettings['paceOf']): Slopes {
  const learning = [...loss.graph.variables.values()].filter(({ name, trainable }) => trainable && paceOf?.(name) !== 0)
  const found = gradients(
    loss,
    learning.map(({ value }) => value),
  )
  return new Map(
    learning.flatMap((parameter) => (found.has(parameter.value) ? [[parameter, found.get(parameter.value)!]] : [])),
  )
}

export class Trainer implements Disposable {
  readonly graph = new Graph()
  private readonly session: Session
  /** Each gives the loss, if it has one. A batch takes `whole`; its parts take `first`, `further`… and then `summed`. */
  private readonly steps: Record<'whole' | 'first' | 'further' | 'summed', Tensor>
  private readonly evaluation: Tensor[]
  private readonly settings: TrainerSettings

  constructor(config: EncoderConfig, objective: Objective, settings: TrainerSettings) {
    const { graph } = this
    const { seed, vocabulary, averagedSteps, detail, drops = () => true } = (this.settings = settings)
    const key = graph.input('dropoutKey', 'int32', [2])
    const drop = keyedDropout(settings.dropout, key, (rows: NoisyRows) => cellsIn(graph, config, rows))
    const dropout: Pass['dropout'] = (x, rows) => (drops(rows) ? drop(x, rows) : x)
    const loss = div(sumAll(objective({ graph, config, vocabulary, dropout })), graph.input('items', 'float', []))
    const slopes = slopesOf(loss, settings.paceOf)

    const update = (by: Slopes, result?: Tensor): Tensor => {
      const updated = graph.after(adamUpdates(by, settings), result)
      return averagedSteps ? withMovingAverage(updated, [...by.keys()]) : updated
    }
    const sumOf = ({ name, value }: Variable): Variable => graph.variable(SUM + name, value.shape, 'unset', false)
    const collect = (how: 'set' | 'add'): Tensor =>
      graph.after(
        [...slopes].map(([parameter, slope]) => graph.assign(sumOf(parameter), slope, how)),
        loss,
      )
    this.steps = {
      whole: update(slopes, loss),
      first: collect('set'),
      further: collect('add'),
      summed: update(new Map([...slopes.keys()].map((parameter) => [parameter, sumOf(parameter).value]))),
    }
    const quiet = { graph, config, vocabulary, dropout: noDropout }
    this.evaluation = [objective(quiet), ...(detail ? [detail(quiet)] : [])]
    this.session = new Session(graph, seed)
  }

  /**
   * One update from a batch, which may come in parts that are `placedWithin` it. Returns the mean loss over its
   * `items`, before the update. `step` counts from 1, and decides the dropout.
   */
  step(batch: HostTensors | HostTensors[], items: number, step: number, rate: number): number {
    // At first the average forgets faster, so that it owes nothing to its starting zeros.
    const share = scalar(Math.max(1 / (this.settings.averagedSteps ?? 1), 2 / (step + 1)))
    const dropoutKey = { shape: [2], data: Int32Array.of(hash32(`${this.settings.seed} dropout`, 0), step) }
    const ofStep = { ...adamFeeds(step, rate), items: scalar(items), 'average.share': share, dropoutKey }
    const run = (fetch: Tensor, feeds: HostTensors = {}): number =>
      this.session.run({ ...FROM_THE_START, ...feeds, ...ofStep }, [fetch])[0].data[0]
    const { whole, first, further, summed } = this.steps
    const parts = [batch].flat()
    if (parts.length === 1) return run(whole, parts[0])
    const loss = sum(parts.map((feeds, part) => run(part === 0 ? first : further, feeds)))
    try {
      run(summed)
    } catch (error) {
      // Some weights may have moved, so this must not pass for a lack of memory that smaller parts would cure.
      throw explained(error)
    }
    return loss
  }

  /** Each item's loss and its `detail`, without dropout and without learning. */
  evaluate(feeds: HostTensors): HostTensor[] {
    return this.session.run(feeds, this.evaluation)
  }

  totalLoss(feeds: HostTensors): number {
    return sum(this.session.run(feeds, [this.evaluation[0]])[0].data)
  }

  weights(): HostTensors {
    return this.session.read(({ trainable }) => trainable)
  }

  /** Does `work` with the averaged weights, if any are kept, in place of the latest. */
  withAverage(work: () => void): void {
    if (!this.settings.averagedSteps) return work()
    const latest = this.weights()
    const averages = Object.entries(this.session.read(({ name }) => name.startsWith(AVERAGE)))
    this.load(Object.fromEntries(averages.map(([name, value]) => [name.slice(AVERAGE.length), value])))
    work()
    this.load(latest)
  }

  /** The weights, their averages and the optimizer's moments. */
  state(): HostTensors {
    return this.session.read(({ name }) => !name.startsWith(SUM))
  }

  /** Whether `values` is a whole `state`. */
  has(values: HostTensors): boolean {
    return [...this.graph.variables.keys()].every((name) => name.startsWith(SUM) || name in values)
  }

  load(values: HostTensors): void {
    this.session.write(values)
  }

  [Symbol.dispose](): void {
    this.session[Symbol.dispose]()
  }
}
