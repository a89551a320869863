import { type ReactElement, useState } from 'react'
import type { Overview } from '../../shared/calls.ts'
import type { Extract } from '../../shared/extract.ts'
import { DeleteButton } from '../components/dialogs.tsx'
import { Select } from '../components/fields.tsx'
import { SyntheticBadge } from '../components/layout.tsx'
import type { Draft } from '../draft.ts'
import { StudyFileDialog } from './StudyFileDialog.tsx'
import type { Step } from './steps.ts'

type Props = {
  overview: Overview
  step: Step
  draft?: Draft
  extract?: Extract
  openStudy: (id: string, at: Step) => void
}

export function StudyPanel({ overview, step, draft, extract, openStudy }: Props): ReactElement | undefined {
  const [showsFile, setShowsFile] = useState(false)
  if (!draft) return undefined
  const studies = Object.fromEntries(overview.studies.map(({ id, study }) => [id, study.name || 'Untitled study']))
  return (
    <div className="study-panel">
      <Select
        label="Study"
        value={draft.id}
        options={studies}
        hint={`Extract: ${draft.study.extract}`}
        onChange={(id) => openStudy(id, step)}
      />
      {extract?.summary.synthetic && <SyntheticBadge />}
      <button type="button" className="quiet" onClick={() => setShowsFile(true)}>
        Study file…
      </button>
      <DeleteButton what="study" call="study.delete" args={{ id: draft.id }}>
        Its rules and settings will be deleted. Its runs stay, each with its own copy of them.
      </DeleteButton>
      {showsFile && <StudyFileDialog draft={draft} onClose={() => setShowsFile(false)} />}
    </div>
  )
}
