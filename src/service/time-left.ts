import type { RunProgress } from '../shared/run.ts'

/** Before this, the pace is mostly that of starting up. */
const SETTLES_AFTER_MS = 1500

/** Gives the seconds left in each report's phase, at the pace since that phase's first report. */
export function timeLeftClock(
  now = (): number => performance.now(),
): (report: Pick<NonNullable<RunProgress['training']>, 'phase' | 'epoch' | 'epochs'>) => number | undefined {
  let first: { phase: string; epoch: number; at: number } | undefined
  return ({ phase, epoch, epochs }) => {
    if (first?.phase !== phase) first = { phase, epoch, at: now() }
    const elapsed = now() - first.at
    if (elapsed < SETTLES_AFTER_MS || epoch <= first.epoch) return undefined
    return ((epochs - epoch) * elapsed) / (epoch - first.epoch) / 1000
  }
}
