import type { ReactElement } from 'react'
import { Page } from '../components/layout.tsx'
import { Empty } from '../components/states.tsx'
import type { Draft } from '../draft.ts'
import type { Navigation, Step } from './steps.ts'

export function GoButton({ to, goTo, children }: Navigation & { to: Step; children?: string }): ReactElement {
  return (
    <button type="button" className="primary" onClick={() => goTo(to)}>
      {children ?? `Go to ${to}`}
    </button>
  )
}

export function NeedsStudy({ step, draft, goTo }: Navigation & { step: Step; draft?: Draft }): ReactElement {
  return (
    <Page title={step} lead="">
      <Empty
        title={draft ? "This study's extract is gone" : 'There is no study yet'}
        action={<GoButton to="Import" goTo={goTo} />}
      >
        {draft
          ? `Import it again under the name "${draft.study.extract}".`
          : 'Choose "Start a study" beside one of your extracts.'}
      </Empty>
    </Page>
  )
}

/** For a step that cannot show anything until the cohort's rules are complete. */
export function NeedsCohort({ goTo }: Navigation): ReactElement {
  return (
    <Empty title="The cohort is not complete" action={<GoButton to="Cohort" goTo={goTo} />}>
      Finish its rules first: it needs an index, an outcome and a horizon.
    </Empty>
  )
}
