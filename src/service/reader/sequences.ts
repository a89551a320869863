// Answers about what the model will see, from the very code that feeds it.
import { indices } from '../../core/arrays.ts'
import { compileRules } from '../../core/cohort/rules.ts'
import type { CodeEntry, PatientRecord } from '../../core/record.ts'
import { type Flattened, flatten, padSequence } from '../../core/sequence/flatten.ts'
import { type Day, isoDate } from '../../shared/days.ts'
import { Refusal } from '../../shared/errors.ts'
import type { PatientSequence, SequenceSummary, VisitView } from '../../shared/previews.ts'
import type { Study } from '../../shared/study.ts'
import { counted } from '../../shared/words.ts'
import { openExtract } from './open-extract.ts'
import { Population, type StudyOnExtract, lastEventDay } from './population.ts'

const LENGTH_BARS = 16
const EXAMPLES = 9

export function visitViews({ history, fitted }: Flattened, codes: CodeEntry[]): VisitView[] {
  return history.map((visit, place) => {
    const kept = fitted.places.indexOf(place)
    const { events } = fitted.visits[kept] ?? visit
    return {
      first: isoDate(visit.first),
      last: isoDate(visit.last),
      visitId: kept < 0 ? null : kept + 1,
      codes: events.map(({ code }) => ({ code: codes[code].code, title: codes[code].title })),
    }
  })
}

function dayFor(record: PatientRecord, study: Study, codes: CodeEntry[]): { day?: Day; warnings: string[] } {
  if (!study.cohort) return { day: record.events.length > 0 ? lastEventDay(record) : undefined, warnings: [] }
  const { steps, assess } = compileRules(study.cohort, codes)
  const { passed, indexDay, followUp } = assess(record)
  if (indexDay === undefined)
    throw new Refusal('This patient has no index day in this study. Choose a member of the cohort.')
  return {
    day: indexDay,
    warnings: followUp ? [] : [`This patient is not in the cohort: they fail the step "${steps[passed].label}".`],
  }
}

export function patientSequence({ study, extract, patient }: StudyOnExtract & { patient: string }): PatientSequence {
  const { codes, record: find } = openExtract(extract)
  const record = find(patient)
  if (!record)
    throw new Refusal(`The extract "${study.extract}" has no patient with that id. Check it: ids are matched exactly.`)
  const { day, warnings } = dayFor(record, study, codes)
  const flat = flatten(record, day ?? 0, codes, study)
  const { trimmedEvents } = flat.fitted
  if (trimmedEvents > 0) {
    warnings.push(
      `The latest visit is too long by itself: ${counted(trimmedEvents, 'event')} cut, diagnoses kept first.`,
    )
  }
  return {
    ...padSequence(flat, study.sequence.maxTokens),
    asOf: day === undefined ? null : isoDate(day),
    droppedVisits: flat.droppedVisits,
    trimmedEvents,
    laterEvents: indices(record.events.length).filter((event) => record.events.day(event) > day!).length,
    visits: visitViews(flat, codes),
    warnings,
  }
}

function lengthBars(sorted: number[], maxTokens: number): SequenceSummary['lengths'] {
  const top = Math.min(maxTokens, sorted.at(-1)!)
  const width = Math.ceil(top / LENGTH_BARS)
  const bars: SequenceSummary['lengths'] = indices(Math.ceil(top / width)).map((bar) => ({
    from: bar * width + 1,
    to: Math.min((bar + 1) * width, top),
    patients: 0,
  }))
  if (sorted.at(-1)! > top) bars.push({ from: top + 1, to: null, patients: 0 })
  for (const length of sorted) bars.at(length > top ? -1 : Math.floor((length - 1) / width))!.patients++
  return bars
}

export function summariseSequences(request: StudyOnExtract): SequenceSummary {
  const population = new Population(request)
  const { subjects } = population
  const lengths: number[] = []
  let [truncated, trimmed] = [0, 0]
  for (const { history, fitted, droppedVisits } of population.flattened(subjects)) {
    lengths.push(history.reduce((total, { events }) => total + events.length, 1))
    if (droppedVisits > 0 || fitted.trimmedEvents > 0) truncated++
    if (fitted.trimmedEvents > 0) trimmed++
  }

  const known = new Set(population.vocabulary().codes)
  let [codes, covered] = [0, 0]
  for (const { tokens } of population.flattened(population.splits.validation)) {
    codes += tokens.length - 1
    covered += tokens.filter((token) => known.has(token)).length
  }

  const byLength = indices(subjects.length).toSorted((a, b) => lengths[a] - lengths[b])
  const atShare = (share: number): number => byLength[Math.round(share * (subjects.length - 1))]
  return {
    patients: subjects.length,
    medianTokens: lengths[atShare(0.5)],
    lengths: lengthBars(
      byLength.map((subject) => lengths[subject]),
      request.study.sequence.maxTokens,
    ),
    truncated,
    trimmed,
    vocabulary: known.size,
    coverage: codes > 0 ? covered / codes : null,
    examples: [...new Set(indices(EXAMPLES).map((place) => subjects[atShare(place / (EXAMPLES - 1))].record.id))],
  }
}
