// What needs time after the index day: who is at risk at all, and how each one's follow-up ends.
import { type Day, dayName } from '../base/days.ts'
import { counted } from '../base/words.ts'
import { diedAtDischarge } from '../record/stays.ts'
import type { CohortRules } from '../study/study.ts'
import type { FollowUp } from '../survival/follow-up.ts'
import { type Candidate, DIED_IN_HOSPITAL, type Test } from './eligibility.ts'
import { type Finder, NEVER } from './occurrences.ts'

/** `end` is the last day observed. `row` is its place in `Findings`, if any. */
export type Followed = Candidate & { end: Day; row?: number }

export function followUpTests(
  { index, outcome, outcomeEvent, washoutDays, gapDays = 0 }: CohortRules,
  findOutcome: Finder,
): Test<Followed>[] {
  const canRecur = outcome === 'admission' || Boolean(outcomeEvent?.recurrent)
  const lookBack = canRecur ? -1 : (washoutDays ?? Infinity)
  const priorOutcome = ({ record, indexDay }: Followed): Day | undefined => {
    const day = findOutcome(record, indexDay - lookBack, indexDay)
    return day <= indexDay + gapDays ? day : undefined
  }
  const lastDay = ({ record, end }: Followed): Day => Math.min(end, record.death ?? NEVER)
  const diedOnIndexDay = ({ record, indexDay }: Followed): boolean =>
    record.death !== null && diedAtDischarge(record.visits, indexDay)
  const until = gapDays > 0 ? `day ${gapDays}` : 'the index day'
  const label = canRecur
    ? gapDays > 0
      ? `No outcome from day 1 to day ${gapDays}`
      : 'Earlier outcomes exclude nobody'
    : washoutDays === undefined
      ? `No outcome by ${until}`
      : `No outcome from ${counted(washoutDays, 'day')} before to ${until}`
  return [
    {
      step: 'priorOutcome',
      label,
      isIdle: gapDays === 0 && (canRecur || (outcome === 'death' && index === 'discharge')),
      passes: (candidate) => priorOutcome(candidate) === undefined,
      found(candidate) {
        const day = priorOutcome(candidate)
        return day === undefined
          ? canRecur && gapDays === 0
            ? ''
            : 'None.'
          : `The outcome is recorded on ${dayName(day)}.`
      },
    },
    {
      step: 'timeAtRisk',
      label: `At least one day of follow-up${gapDays > 0 ? ` after day ${gapDays}` : ''}`,
      passes: (candidate) => lastDay(candidate) > candidate.indexDay + gapDays && !diedOnIndexDay(candidate),
      found: (candidate) =>
        diedOnIndexDay(candidate)
          ? DIED_IN_HOSPITAL
          : `${lastDay(candidate) === candidate.record.death ? 'Died' : 'Observation ends'} on ${dayName(lastDay(candidate))}.`,
    },
  ]
}

export function followUpOf({ indexDay, end }: Followed, outcomeDay: Day, deathDay: Day, horizonDays: number): FollowUp {
  const last = Math.min(outcomeDay, deathDay, end, indexDay + horizonDays)
  // As a whole number it lies within the row, where a float would take an object of its own.
  return { time: (last - indexDay) | 0, status: last === outcomeDay ? 1 : last === deathDay ? 2 : 0 }
}
