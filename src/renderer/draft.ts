// The study being edited. Every edit is saved at once, whether or not the study is complete.
import { type UseQueryResult, useMutation } from '@tanstack/react-query'
import { useMemo, useState } from 'react'
import type { CallArguments, CallName, CallResult } from '../service/api/calls.ts'
import type { SavedStudy } from '../domain/results/overview.ts'
import { inWindowWords } from '../domain/present/window-words.ts'
import { type StudyFile, type StudyProblem, checkStudy } from '../domain/study/study.ts'
import { call, refreshOverview, useCall, useSettled } from './api.ts'
import { currentEdit } from './typing.ts'

type Section = 'cohort' | 'sequence' | 'model' | 'training' | 'split'

/** A step back or forward in a study's edits. */
export type Move = { to: StudyFile; go: () => void }

export type Draft = {
  id: string
  study: StudyFile
  problems: StudyProblem[]
  saveError: Error | null
  /** The first problem at or below a path such as `cohort.age`, as a sentence. */
  problemAt: (path: string) => string | undefined
  change: (values: Partial<StudyFile>) => void
  changeIn: <Name extends Section>(section: Name, values: Partial<StudyFile[Name]>) => void
  /** Absent when there is nothing to undo, or to redo. */
  undo?: Move
  redo?: Move
}

/** `typing` numbers the latest edit if it was typed: its keystrokes are undone at once. */
type History = { id?: string; past: StudyFile[]; future: StudyFile[]; typing?: number }

const MOST_UNDOS = 200
const PAUSE_MS = 100
const LONG_PAUSE_MS = 600

/** The first of `problems` at or below `path`, as a sentence. */
export function sentenceAt(problems: StudyProblem[], path: string): string | undefined {
  const message = problems.find((problem) =>
    `${problem.path}.`.replaceAll('[', '.').startsWith(`${path}.`.replaceAll('[', '.')),
  )?.message
  return message && (message.startsWith('is missing') ? 'Fill this in.' : `This ${inWindowWords(message)}.`)
}

export function useDraft(saved: SavedStudy | undefined): Draft | undefined {
  const [edited, setEdited] = useState<Pick<SavedStudy, 'id' | 'study'> & { savedAt?: string }>()
  const [history, setHistory] = useState<History>({ past: [], future: [] })
  const save = useMutation({
    mutationFn: (args: CallArguments<'study.save'>) => call('study.save', args),
    onSuccess: refreshOverview,
  })
  // Once the overview has the edit it is the one copy again, and shows a rename or another window's edits too.
  const isAhead = saved && edited?.id === saved.id && (!edited.savedAt || edited.savedAt > saved.updatedAt)
  const study = isAhead ? edited.study : saved?.study
  const problems = useMemo(() => (study ? checkStudy(study).problems : []), [study])
  if (!saved || !study) return undefined

  const { id } = saved
  const { past, future, typing }: History = history.id === id ? history : { past: [], future: [] }
  const keep = (to: StudyFile, after: History): void => {
    const next = { id, study: to }
    setEdited(next)
    setHistory({ ...after, id })
    save.mutate(next, {
      onSuccess: (savedAt) => setEdited((latest) => (latest === next ? { ...next, savedAt } : latest)),
    })
  }
  const change = (values: Partial<StudyFile>): void => {
    const edit = currentEdit()
    const before = edit !== undefined && edit === typing ? past : [...past.slice(-MOST_UNDOS), study]
    keep({ ...study, ...values }, { past: before, future: [], typing: edit })
  }
  // The extract may have been renamed since.
  const moveTo = (other: StudyFile | undefined, after: History): Move | undefined => {
    const to = other && { ...other, extract: study.extract }
    return to && { to, go: () => keep(to, after) }
  }
  return {
    id,
    study,
    problems,
    saveError: save.error,
    problemAt: (path) => sentenceAt(problems, path),
    change,
    changeIn: (section, values) => change({ [section]: { ...study[section], ...values } }),
    undo: moveTo(past.at(-1), { past: past.slice(0, -1), future: [study, ...future] }),
    redo: moveTo(future.at(0), { past: [...past, study], future: future.slice(1) }),
  }
}

export type Preview<Result> = { query: UseQueryResult<Result>; isStale: boolean }

/** The study with only the sections that an answer depends on, so that an unfinished later step holds nothing up. */
function partOf({ study, problemAt }: Draft, sections: (keyof StudyFile)[]): string | undefined {
  const keys: (keyof StudyFile)[] = ['version', 'extract', ...sections]
  return keys.some(problemAt) ? undefined : JSON.stringify(Object.fromEntries(keys.map((key) => [key, study[key]])))
}

/** That part, once its edits pause. */
export function usePart(
  draft: Draft,
  sections: (keyof StudyFile)[],
  pauseMs = PAUSE_MS,
): { study?: StudyFile; isStale: boolean } {
  const latest = partOf(draft, sections)
  const settled = useSettled(latest, pauseMs)
  return { study: settled && JSON.parse(settled), isStale: latest === undefined || settled !== latest }
}

type OfStudy = { [Name in CallName]: { study: StudyFile } extends CallArguments<Name> ? Name : never }[CallName]

/**
 * Asks about each edit at once, unless an answer is awaited: then once it comes, or the edits pause. Until the answer
 * comes, the last one is marked stale.
 */
export function usePreview<Name extends OfStudy>(
  name: Name,
  draft: Draft,
  sections: (keyof StudyFile)[],
): Preview<CallResult<Name>> {
  const latest = partOf(draft, sections)
  const [asked, setAsked] = useState(latest)
  const query = useCall(name, asked ? ({ study: JSON.parse(asked) } as never) : undefined, { keepLast: true })
  const paused = useSettled(asked === latest ? undefined : latest, PAUSE_MS)
  if (asked !== latest && (!query.isFetching || paused === latest)) setAsked(latest)
  return { query, isStale: latest === undefined || asked !== latest || query.isPlaceholderData }
}

/** For an answer that takes much longer than the count of patients. It waits, so that it holds up no edit's count. */
export function useSlowPreview<Name extends OfStudy>(
  name: Name,
  draft: Draft,
  sections: (keyof StudyFile)[],
): Preview<CallResult<Name>> {
  const { study, isStale } = usePart(draft, sections, LONG_PAUSE_MS)
  const query = useCall(name, study && ({ study } as never), { keepLast: true })
  return { query, isStale: isStale || query.isPlaceholderData }
}
