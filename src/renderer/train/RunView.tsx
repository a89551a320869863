import type { ReactElement } from 'react'
import type { Extract } from '../../shared/extract.ts'
import { describeProgress } from '../../shared/progress.ts'
import { type Run, type RunListing, type RunState, isActive } from '../../shared/run.ts'
import { moment } from '../../shared/words.ts'
import { useAction, useCall } from '../api.ts'
import { ErrorNotice, Notice } from '../components/Notice.tsx'
import { DeleteButton } from '../components/dialogs.tsx'
import { Card } from '../components/layout.tsx'
import { Answer, Progress } from '../components/states.tsx'
import { LossChart } from './LossChart.tsx'
import { Scores } from './Scores.tsx'

export const StateBadge = ({ state }: { state: RunState }): ReactElement => (
  <span className={`badge state-${state}`}>{state}</span>
)

type Props = { extract: Extract; onPatients: () => void }

const SINCE = { current: '', replaced: ', since replaced', deleted: ', since deleted' }

function RunCard({ run, extract, onPatients }: Props & { run: Run }): ReactElement {
  const { id, state, study, progress, result, error } = run
  const [cancel, resume] = [useAction('run.cancel'), useAction('run.resume')]
  const curves = result?.curves ?? progress?.curves ?? {}
  const { stage, share, detail } =
    state === 'running' && progress
      ? describeProgress(progress)
      : { stage: 'Waiting for its turn', share: undefined, detail: '' }
  const hasStopped = !isActive(state) && state !== 'done'
  const actions = !isActive(state) && (
    <>
      <DeleteButton what="run" call="run.delete" args={{ run: id }}>
        The model and predictions of {id} will be deleted.
      </DeleteButton>
      {(hasStopped || result?.evaluation) && (
        <button type="button" className="primary" onClick={hasStopped ? () => resume.mutate({ run: id }) : onPatients}>
          {hasStopped ? 'Resume' : "See patients' curves"}
        </button>
      )}
    </>
  )

  return (
    <Card
      title={
        <>
          {id} <StateBadge state={state} />
        </>
      }
      note={`${run.name} · ${study.model.preset} · ${moment(run.createdAt)}`}
      actions={actions}
    >
      <ErrorNotice error={cancel.error ?? resume.error} />
      {isActive(state) && (
        <Progress title={stage} detail={detail} share={share} onCancel={() => cancel.mutate({ run: id })} />
      )}
      {hasStopped && (
        <Notice tone={error ? 'error' : 'info'}>
          {error ?? 'This run stopped before its end. It can carry on from its last checkpoint.'}
        </Notice>
      )}
      <div className="pair">
        {curves.pretraining && study.training.pretrainEpochs > 0 && (
          <LossChart phase="pretraining" curves={curves.pretraining} epochs={study.training.pretrainEpochs} />
        )}
        {curves.hazards && <LossChart phase="hazards" curves={curves.hazards} epochs={study.training.hazardEpochs} />}
      </div>
      <p className="muted">
        From "{extract.name}" as imported on {moment(extract.importedAt)}
        {SINCE[extract.state]}.
      </p>
    </Card>
  )
}

/** A run in another process sends this window no events. */
const FOLLOW_EVERY_MS = 1000

export function RunView({ listing, ...props }: Props & { listing: RunListing }): ReactElement {
  const query = useCall(
    'run.get',
    { run: listing.id },
    { refetchInterval: ({ state: { data } }) => (data?.state === 'done' ? false : FOLLOW_EVERY_MS) },
  )
  return (
    <Answer query={query} waiting="Opening the run…">
      {(run) => (
        <>
          <RunCard run={run} {...props} />
          {run.result?.evaluation && <Scores {...run.result.evaluation.test} />}
        </>
      )}
    </Answer>
  )
}
