// Runs that differ in one thing only, so that they can be set side by side.
import { readModelCard } from '../core/model-files.ts'
import type { Twin } from '../shared/audit.ts'
import { type Run, isActive } from '../shared/run.ts'
import { type StudyFile, parseStudy } from '../shared/study.ts'
import type { Parts } from './parts.ts'

/** Equal for two studies that differ at most in their own names and their extracts'. */
export const designOf = (study: StudyFile): string => JSON.stringify(parseStudy({ ...study, name: '', extract: '-' }))

export const withRemedy = (study: StudyFile, debias: boolean): StudyFile => ({
  ...study,
  model: { ...study.model, debias },
})

/** Every run on the extract, latest first. */
export const runsOn = ({ runs }: Parts, extractId: string): Run[] =>
  runs
    .list()
    .filter((listing) => listing.extractId === extractId)
    .map(({ id }) => runs.get(id))
    .toReversed()

/** A finished run's model has the last word: early versions recorded `debias` and did nothing about it. */
export function isRemedied({ workspace }: Parts, { id, state, study }: Run): boolean {
  if (state !== 'done') return study.model.debias
  return (
    (readModelCard(workspace.runFiles(id)[study.cohort ? 'model' : 'encoder']) as { debiased?: boolean }).debiased ??
    false
  )
}

function obstacleTo({ workspace }: Parts, { study, extractId }: Run): string | null {
  if (study.model.pretrained)
    return 'This run reused an encoder, and the remedy acts in pretraining. Audit the run that made the encoder.'
  if (workspace.extractWithId(extractId).state !== 'current')
    return "This run's extract has been replaced or deleted, so no twin can be trained on the same records."
  return null
}

export function twinOf(parts: Parts, run: Run): Twin {
  const [design, remedied] = [designOf(withRemedy(run.study, false)), isRemedied(parts, run)]
  const twins = runsOn(parts, run.extractId).filter(
    (other) => designOf(withRemedy(other.study, false)) === design && isRemedied(parts, other) !== remedied,
  )
  const twin = twins.find(({ state }) => state === 'done') ?? twins.find(({ state }) => isActive(state))
  return { twin: twin ? { id: twin.id, state: twin.state } : null, obstacle: obstacleTo(parts, run) }
}
