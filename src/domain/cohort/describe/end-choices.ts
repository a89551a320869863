// The same study under each end of observation, and when the choice among them is too weighty to make by default.
import type { ExtractSummary } from '../../record/extract.ts'
import type { EndComparison } from '../../results/previews.ts'
import { countsDeath } from '../../study/cohort.ts'
import type { CohortRules, StudyProblem } from '../../study/study.ts'
import { counted, percent } from '../../base/words.ts'
import { observedRisk } from '../../survival/incidence.ts'
import type { Cohort } from '../cohort.ts'
import { cohortCurves } from './curves.ts'
import { DEATH_RECORD_DAYS } from '../ends.ts'

type End = CohortRules['observationEnd']
type CohortUnder = (end: End) => Cohort

/** As a share of the risk itself. */
const TOLERATED_CHANGE = 0.1

const laterEnds = ({ dates, datesShifted }: ExtractSummary): End[] => [
  { daysAfterLastEvent: 365 },
  ...(dates && !datesShifted ? [{ date: dates.last }] : []),
]

const outlastsDeathRecords = (rules: CohortRules, { observationEnd }: ExtractSummary): boolean =>
  observationEnd === 'yearAfterLastDischarge' && countsDeath(rules) && rules.horizonDays > DEATH_RECORD_DAYS

function reasonToChoose(rules: CohortRules, extract: ExtractSummary, cohortUnder: CohortUnder): string | undefined {
  if (outlastsDeathRecords(rules, extract)) {
    return `deaths are recorded only for a year after a patient's last discharge, so only those who come back are followed further. A horizon of ${DEATH_RECORD_DAYS} days or less needs no choice`
  }
  if (extract.observationEnd !== 'lastVisit') return undefined
  const riskUnder = (end: End): number => observedRisk(cohortUnder(end).members, rules.horizonDays)
  const recorded = riskUnder('recorded')
  const other = laterEnds(extract)
    .values()
    .map(riskUnder)
    .find((risk) => Math.abs(risk - recorded) > TOLERATED_CHANGE * recorded)
  if (other === undefined) return undefined
  return `this extract's observation merely follows the last visit, which drops those who never came back. The risk reads ${percent(recorded)} that way, and ${percent(other)} with a later end`
}

export function endProblems(rules: CohortRules, extract: ExtractSummary, cohortUnder: CohortUnder): StudyProblem[] {
  const reason = rules.observationEnd ? undefined : reasonToChoose(rules, extract, cohortUnder)
  return reason ? [{ path: 'cohort.observationEnd', message: `has to be chosen: ${reason}` }] : []
}

function endLabel(end: End, { observationEnd }: ExtractSummary): string {
  if (!end && observationEnd === 'yearAfterLastDischarge') return 'As far as records surely go from the index day'
  if (!end || end === 'recorded') return 'As the extract has it'
  if ('date' in end) return `On ${end.date} for everyone`
  return end.daysAfterLastEvent === 0
    ? 'At the last event'
    : `${counted(end.daysAfterLastEvent, 'day')} after the last event`
}

function ownEnds(rules: CohortRules, extract: ExtractSummary): End[] {
  if (extract.observationEnd === 'unknown') return []
  if (extract.observationEnd === 'lastVisit' || outlastsDeathRecords(rules, extract)) return ['recorded']
  return extract.observationEnd === 'yearAfterLastDischarge' ? [undefined, 'recorded'] : [undefined]
}

/** Under each end that the extract allows, and under the study's own. */
export function endComparisons(rules: CohortRules, extract: ExtractSummary, cohortUnder: CohortUnder): EndComparison[] {
  const chosen = rules.observationEnd
  const ends = [
    ...ownEnds(rules, extract),
    { daysAfterLastEvent: 0 },
    ...laterEnds(extract),
    ...(chosen ? [chosen] : []),
  ]
  const isOpen = endProblems(rules, extract, cohortUnder).length > 0
  return [...new Map(ends.map((end) => [endLabel(end, extract), end]))].map(([label, end]) => {
    const { members, days, counts } = cohortUnder(end)
    const last = members.length > 0 ? cohortCurves(members, rules.horizonDays, days).outcome.at(-1)! : undefined
    return {
      label,
      observationEnd: end,
      isChosen: !isOpen && label === endLabel(chosen, extract),
      patients: counts.patients,
      outcomes: counts.outcomes,
      personDays: counts.personDays,
      risk: last?.x === rules.horizonDays ? last : null,
    }
  })
}
