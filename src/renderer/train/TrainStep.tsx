import './train.css'
import type { ReactElement } from 'react'
import type { Overview } from '../../shared/calls.ts'
import { moment } from '../../shared/words.ts'
import { Card, Page, Sides } from '../components/layout.tsx'
import { Empty } from '../components/states.tsx'
import type { Draft } from '../draft.ts'
import { NeedsCohort, NeedsStudy } from '../shell/NeedsStudy.tsx'
import type { Navigation } from '../shell/steps.ts'
import { RunView, StateBadge } from './RunView.tsx'
import { StartCard } from './StartCard.tsx'
import { TrainOptions } from './TrainOptions.tsx'

type Props = Navigation & { overview: Overview; draft?: Draft; runId?: string; chooseRun: (run: string) => void }

export function TrainStep({ overview: { runs, extracts }, draft, runId, chooseRun, goTo }: Props): ReactElement {
  if (!draft && runs.length === 0) return <NeedsStudy step="Train" goTo={goTo} />
  const shown = runs.find(({ id }) => id === runId) ?? runs.findLast(({ studyId }) => !draft || studyId === draft.id)
  const toPatients = (): void => {
    chooseRun(shown!.id)
    goTo('Patients')
  }
  const choices = !draft ? (
    <Empty title="There is no study">To train another model, choose "Start a study" on the Import step.</Empty>
  ) : draft.problemAt('cohort') ? (
    <NeedsCohort goTo={goTo} />
  ) : (
    <>
      <TrainOptions draft={draft} />
      <StartCard draft={draft} onStart={chooseRun} />
    </>
  )

  return (
    <Page
      title="Train"
      lead="Training patients teach the model, validation patients say when to stop, and test patients judge it."
    >
      <Sides choices={choices}>
        {shown ? (
          <RunView
            key={shown.id}
            listing={shown}
            extract={extracts.find(({ id }) => id === shown.extractId)!}
            onPatients={toPatients}
          />
        ) : (
          <Empty title="This study has no run yet">
            Choose "Start training". Its progress and losses appear here, and the rest of the app stays usable.
          </Empty>
        )}
        {runs.some((run) => run !== shown) && (
          <Card title="All runs in this workspace">
            <div className="runs">
              {runs.toReversed().map((run) => (
                <button key={run.id} type="button" aria-pressed={run === shown} onClick={() => chooseRun(run.id)}>
                  <strong>{run.id}</strong>
                  <span>{run.name}</span>
                  <span className="muted">{moment(run.createdAt)}</span>
                  <StateBadge state={run.state} />
                </button>
              ))}
            </div>
          </Card>
        )}
      </Sides>
    </Page>
  )
}
