import type { ReactNode } from 'react'
import { FEWEST_OUTCOMES_TO_SCORE } from '../../shared/run.ts'
import { Notice } from './Notice.tsx'

/** A rule of thumb. Below it, curves look as convincing as any, but say little about who is at more risk. */
const WEAK_BELOW = 0.6

export function NearChance({ harrellC, outcomes }: { harrellC?: number | null; outcomes: number }): ReactNode {
  if (typeof harrellC !== 'number' || harrellC >= WEAK_BELOW || outcomes < FEWEST_OUTCOMES_TO_SCORE) return null
  return (
    <Notice tone="warning">
      This model ranks patients little or no better than chance (C is {harrellC.toFixed(3)}; chance is 0.5). Do not read
      much into one patient's risk being above another's.
    </Notice>
  )
}
