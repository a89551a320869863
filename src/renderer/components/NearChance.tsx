import type { ReactNode } from 'react'
import { nearChance } from '../../shared/evaluation-words.ts'
import { Warnings } from './Notice.tsx'

export function NearChance({ harrellC, outcomes }: { harrellC?: number | null; outcomes: number }): ReactNode {
  return <Warnings warnings={nearChance(harrellC, outcomes)} />
}
