import { type ReactElement, useEffect, useState } from 'react'
import icon from '../../../resources/icon.svg'
import type { Overview } from '../../shared/calls.ts'
import type { Extract } from '../../shared/extract.ts'
import { isActive } from '../../shared/run.ts'
import { DeleteButton } from '../components/dialogs.tsx'
import { Select } from '../components/fields.tsx'
import { SyntheticBadge } from '../components/layout.tsx'
import type { Draft } from '../draft.ts'
import { StudyFileDialog } from './StudyFileDialog.tsx'
import { useRemembered } from './remembered.ts'
import { type Navigation, STEPS, type Step } from './steps.ts'

type Props = Navigation & {
  overview: Overview
  step: Step
  draft?: Draft
  extract?: Extract
  openStudy: (id: string, at: Step) => void
}

const THEMES = { 'light dark': 'As the system', light: 'Light', dark: 'Dark' }

function ThemeSelect(): ReactElement {
  const [theme, setTheme] = useRemembered('theme', 'light dark')
  useEffect(() => void (document.documentElement.style.colorScheme = theme), [theme])
  return <Select<string> label="Appearance" value={theme} options={THEMES} onChange={setTheme} />
}

function StudyPanel({ overview, step, draft, extract, openStudy }: Props & { draft: Draft }): ReactElement {
  const [showsFile, setShowsFile] = useState(false)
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

export function Sidebar(props: Props): ReactElement {
  const { overview, step, draft, goTo } = props
  const isTraining = overview.runs.some(({ state }) => isActive(state))
  return (
    <aside className="sidebar">
      <p className="brand">
        <img src={icon} alt="" width="28" height="28" /> Espalier
      </p>
      <nav aria-label="Steps">
        {STEPS.map((each, at) => (
          <button
            key={each}
            type="button"
            aria-current={each === step ? 'step' : undefined}
            disabled={at > 0 && overview.extracts.length === 0}
            onClick={() => goTo(each)}
          >
            <span className="number" aria-hidden="true">
              {at + 1}
            </span>
            {each}
            {each === 'Train' && isTraining && <span className="pulse" title="A run is training" aria-hidden="true" />}
          </button>
        ))}
      </nav>
      {draft && <StudyPanel {...props} draft={draft} />}
      <div className="sidebar-foot">
        <ThemeSelect />
        <p className="muted">For research, not for clinical decisions. Your data stays on this computer.</p>
      </div>
    </aside>
  )
}
