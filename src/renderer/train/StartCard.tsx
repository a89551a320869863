import type { ReactElement } from 'react'
import { SPLIT_TITLES } from '../../shared/run.ts'
import { grouped } from '../../shared/words.ts'
import { useAction, useCall } from '../api.ts'
import { ErrorNotice, Warnings } from '../components/Notice.tsx'
import { Card, Table } from '../components/layout.tsx'
import { Answer } from '../components/states.tsx'
import { type Draft, usePreview } from '../draft.ts'

export { SPLIT_TITLES }

export function StartCard({ draft, onStart }: { draft: Draft; onStart: (run: string) => void }): ReactElement {
  const plan = usePreview('run.plan', draft, ['cohort', 'sequence', 'splitSeed'])
  const engine = useCall('engine.describe', null, { gcTime: Infinity })
  const start = useAction('run.start', ({ run }) => onStart(run))
  const isReady = draft.problems.length === 0 && plan.query.isSuccess && !plan.isStale && !start.isPending
  const button = (
    <button
      type="button"
      className="primary"
      disabled={!isReady}
      onClick={() => start.mutate({ id: draft.id, study: draft.study })}
    >
      Start training
    </button>
  )

  return (
    <Card title="A new run" actions={button}>
      <ErrorNotice error={start.error ?? engine.error} />
      {draft.problems.length > 0 ? (
        <p className="problem">
          Mend the field marked in red,{' '}
          {draft.problemAt('sequence') ? 'on the Sequence step' : 'among the settings above'}.
        </p>
      ) : (
        <Answer {...plan} waiting="Splitting the cohort…">
          {({ splits, warnings }) => (
            <>
              <Table
                head={['Group', 'Patients', 'Outcomes']}
                rows={(['train', 'validation', 'test'] as const).map((split) => ({
                  key: split,
                  cells: [SPLIT_TITLES[split], grouped(splits[split].patients), grouped(splits[split].outcomes)],
                }))}
              />
              <Warnings warnings={warnings} />
            </>
          )}
        </Answer>
      )}
      {engine.data && (
        <details>
          <summary>Trains on the {engine.data.device === 'gpu' ? 'GPU' : 'processor'}</summary>
          <p className="muted">{engine.data.advice}</p>
        </details>
      )}
    </Card>
  )
}
