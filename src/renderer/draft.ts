// The study being edited. Every edit is saved at once, whether or not the study is complete.
import type { UseQueryResult } from '@tanstack/react-query'
import { useMemo, useState } from 'react'
import type { CallResult, SavedStudy } from '../shared/calls.ts'
import { type StudyFile, type StudyProblem, checkStudy } from '../shared/study.ts'
import { useAction, useCall, useSettled } from './api.ts'

type Section = 'cohort' | 'sequence' | 'model' | 'training' | 'split'

export type Draft = {
  id: string
  study: StudyFile
  problems: StudyProblem[]
  saveError: Error | null
  /** The first problem at or below a path such as `cohort.age`, as a sentence. */
  problemAt: (path: string) => string | undefined
  change: (values: Partial<StudyFile>) => void
  changeIn: <Name extends Section>(section: Name, values: Partial<StudyFile[Name]>) => void
}

export function useDraft(saved: SavedStudy | undefined): Draft | undefined {
  const [edited, setEdited] = useState<Pick<SavedStudy, 'id' | 'study'>>()
  const save = useAction('study.save')
  const study = edited && edited.id === saved?.id ? edited.study : saved?.study
  const problems = useMemo(() => (study ? checkStudy(study).problems : []), [study])
  if (!saved || !study) return undefined

  const change = (values: Partial<StudyFile>): void => {
    const next = { id: saved.id, study: { ...study, ...values } }
    setEdited(next)
    // Once the overview has the edit it is the one copy again, and shows a rename or another window's edits too.
    save.mutate(next, { onSuccess: () => setEdited((latest) => (latest === next ? undefined : latest)) })
  }
  const problemAt = (path: string): string | undefined => {
    const message = problems.find((problem) => problem.path.startsWith(path))?.message
    return message && (message.startsWith('is missing') ? 'Fill this in.' : `This ${message}.`)
  }
  const changeIn: Draft['changeIn'] = (section, values) => change({ [section]: { ...study[section], ...values } })
  return { id: saved.id, study, problems, saveError: save.error, problemAt, change, changeIn }
}

export type Preview<Result> = { query: UseQueryResult<Result>; isStale: boolean }

/** The study with only the sections that an answer depends on, so that an unfinished later step holds nothing up. */
export function usePart(
  { study, problemAt }: Draft,
  sections: (keyof StudyFile)[],
): { study?: StudyFile; isStale: boolean } {
  const keys: (keyof StudyFile)[] = ['version', 'extract', ...sections]
  const latest = keys.some(problemAt)
    ? undefined
    : JSON.stringify(Object.fromEntries(keys.map((key) => [key, study[key]])))
  const settled = useSettled(latest)
  return { study: settled && JSON.parse(settled), isStale: latest === undefined || settled !== latest }
}

/** Asks about the study whenever its edits pause. Until the answer comes, the last one is marked stale. */
export function usePreview<Name extends 'cohort.preview' | 'sequence.summary' | 'run.plan'>(
  name: Name,
  draft: Draft,
  sections: (keyof StudyFile)[],
): Preview<CallResult<Name>> {
  const { study, isStale } = usePart(draft, sections)
  const query = useCall(name, study && ({ study } as never), { keepLast: true })
  return { query, isStale: isStale || query.isPlaceholderData }
}
