// Training patients again as of later visits, so that the model is fit to give a trajectory.
import { sum } from '../../domain/base/arrays.ts'
import type { Day } from '../../domain/base/days.ts'
import { randomStream } from '../../domain/base/random.ts'
import type { Member } from '../../domain/cohort/cohort.ts'
import { rulesPastHorizon, startingDays } from '../../domain/cohort/trajectory.ts'
import { conventionsOf } from '../extract/conventions.ts'
import { openExtract } from '../extract/open-extract.ts'
import type { StudyOnExtract } from '../extract/sources.ts'
import type { Population } from './population.ts'

/** Its follow-up counts from `asOf`. */
export type LaterStart = Member & { asOf: Day }

/** About how many are drawn for each training row. They repeat that row's outcome, so more add little. */
const STARTS_PER_ROW = 0.5

/**
 * Every day at risk with an event has the same chance of being drawn. Drawing a fixed number for each patient would
 * favour those whose outcome came early, and so overstate risk.
 */
export function laterStartsOf(request: StudyOnExtract, population: Population): LaterStart[] {
  const { study, extract } = request
  if (!study.cohort || !study.model.laterStarts) return []
  const { horizonDays, everyIndex } = study.cohort
  const { candidateOn, follow } = rulesPastHorizon(study.cohort, openExtract(extract).codes, conventionsOf(request))
  const candidates = population.members.train.map(({ record, indexDay }) => {
    const followUp = follow(candidateOn(record, indexDay)!)
    const [end, limit] = [indexDay + followUp.time, population.lastTrainingDay(record)]
    const days = startingDays(record.events, indexDay, followUp).filter(
      (day) => day > indexDay && day < end && day <= limit,
    )
    return { record, indexDay, end, status: followUp.status, days }
  })
  const chance = (STARTS_PER_ROW * candidates.length) / sum(candidates.map(({ days }) => days.length))
  const starts: LaterStart[] = []
  for (const { record, indexDay, end, status, days } of candidates) {
    if (days.length === 0) continue
    const random = randomStream(study.splitSeed, 'later starts', everyIndex ? `${record.id} ${indexDay}` : record.id)
    for (const asOf of days) {
      if (random() >= chance) continue
      const time = Math.min(end - asOf, horizonDays)
      starts.push({ record, indexDay, asOf, time, status: end - asOf > horizonDays ? 0 : status })
    }
  }
  return starts
}
