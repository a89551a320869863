import { countBelow } from '../arrays.ts'
import type { FollowUp } from './follow-up.ts'

export type Prediction = FollowUp & { risk: number }

/** Weights filed under their risk, summed in O(log n): a Fenwick tree. */
export class RiskTally {
  private readonly risks: Float64Array
  private readonly tree: Float64Array
  private readonly tied: Float64Array
  total = 0

  constructor(rows: readonly Prediction[]) {
    this.risks = Float64Array.from(new Set(rows.map(({ risk }) => risk))).toSorted()
    this.tree = new Float64Array(this.risks.length + 1)
    this.tied = new Float64Array(this.risks.length)
  }

  add(risk: number, weight: number): void {
    const rank = countBelow(this.risks, risk)
    this.total += weight
    this.tied[rank] += weight
    for (let node = rank + 1; node < this.tree.length; node += node & -node) this.tree[node] += weight
  }

  /** The weight at lower risks, and half of that at the same risk. */
  below(risk: number): number {
    const rank = countBelow(this.risks, risk)
    let weight = this.tied[rank] / 2
    for (let node = rank; node > 0; node -= node & -node) weight += this.tree[node]
    return weight
  }
}

/**
 * The share of pairs in which the earlier outcome had the higher risk; NaN without pairs.
 * An outcome pairs with everyone followed longer, and with anyone else who left that day without the outcome.
 */
export function concordance(rows: readonly Prediction[], weightAt: (time: number) => number = () => 1): number {
  const followedLonger = new RiskTally(rows)
  let [agreeing, pairs] = [0, 0]
  for (const [time, leaving] of [...Map.groupBy(rows, (row) => row.time)].toSorted(([a], [b]) => b - a)) {
    const outcomes = leaving.filter(({ status }) => status === 1)
    for (const { risk, status } of leaving) if (status !== 1) followedLonger.add(risk, 1)
    for (const { risk } of outcomes) {
      agreeing += weightAt(time) * followedLonger.below(risk)
      pairs += weightAt(time) * followedLonger.total
    }
    for (const { risk } of outcomes) followedLonger.add(risk, 1)
  }
  return agreeing / pairs
}
