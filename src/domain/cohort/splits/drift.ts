// How the test period differs from the training period in a split by calendar time.
import type { Member } from '../cohort.ts'
import type { CodeEntry } from '../../record/record.ts'
import { Z } from '../../survival/estimate.ts'
import type { FollowUp } from '../../survival/follow-up.ts'
import { observedCurves } from '../../survival/incidence.ts'

/** In a large cohort any difference is significant, and a smaller one than this hardly moves calibration. */
const RATIO_THAT_MATTERS = 1.2
const ICD_SHIFT_THAT_MATTERS = 0.1
/** Risks are compared on a day that this share of each group's censored patients reach. */
const STILL_KNOWN = 0.25

export type Drift = { earlier: number; later: number }

function lastReliableDay(rows: FollowUp[], horizon: number): number {
  const censored = Int32Array.from(rows.filter(({ status }) => status === 0).map(({ time }) => time)).toSorted()
  return Math.min(horizon, censored[Math.floor((1 - STILL_KNOWN) * censored.length)] ?? horizon)
}

/**
 * The observed risks, if they differ by more than chance and by enough to matter. Later patients have shorter
 * follow-up, so crude rates would differ wherever the hazard is not flat: both risks are taken on the same day.
 */
export function outcomeDrift(
  earlier: FollowUp[],
  later: FollowUp[],
  horizon: number,
): (Drift & { day: number }) | undefined {
  const day = Math.min(lastReliableDay(earlier, horizon), lastReliableDay(later, horizon))
  const [before, after] = [earlier, later].map((rows) => observedCurves(rows, [day]).outcome)
  const risks = [before.estimate[0], after.estimate[0]]
  // The binomial term keeps a group without outcomes from looking certain.
  const pooled = (risks[0] * earlier.length + risks[1] * later.length) / (earlier.length + later.length)
  const binomial = Math.sqrt(pooled * (1 - pooled) * (1 / earlier.length + 1 / later.length))
  const isBeyondChance = Math.abs(risks[0] - risks[1]) > Z * Math.max(binomial, Math.hypot(before.se[0], after.se[0]))
  const matters = Math.max(...risks) >= RATIO_THAT_MATTERS * Math.min(...risks)
  return isBeyondChance && matters ? { day, earlier: risks[0], later: risks[1] } : undefined
}

/** Among ICD codes up to the index day; NaN where there are none. */
function icd10Share(members: Member[], versions: Int8Array): number {
  let [all, tenth] = [0, 0]
  for (const { record, indexDay } of members) {
    for (let event = 0; event < record.events.length && record.events.day(event) <= indexDay; event++) {
      const version = versions[record.events.code(event)]
      if (version > 0) all++
      if (version === 10) tenth++
    }
  }
  return tenth / all
}

/** ICD-10's share of the ICD codes that the model reads, if it shifts. */
export function icdDrift(earlier: Member[], later: Member[], codes: CodeEntry[]): Drift | undefined {
  const versions = Int8Array.from(codes, ({ code }) => Number(/^ICD(9|10)/.exec(code)?.[1] ?? 0))
  const drift = { earlier: icd10Share(earlier, versions), later: icd10Share(later, versions) }
  return Math.abs(drift.earlier - drift.later) >= ICD_SHIFT_THAT_MATTERS ? drift : undefined
}
