import './patients.css'
import { type ReactElement, useState } from 'react'
import type { Overview } from '../../shared/calls.ts'
import type { Evaluation, Run } from '../../shared/run.ts'
import { counted, span } from '../../shared/words.ts'
import { useAction, useCall, useSettled } from '../api.ts'
import { ErrorNotice, Notice, Warnings } from '../components/Notice.tsx'
import { Select, TextField } from '../components/fields.tsx'
import { Page, SyntheticBadge } from '../components/layout.tsx'
import { Answer, Empty } from '../components/states.tsx'
import { GoButton } from '../shell/NeedsStudy.tsx'
import type { Navigation } from '../shell/steps.ts'
import { SPLIT_TITLES } from '../train/StartCard.tsx'
import { PatientCurves } from './PatientCurves.tsx'
import { type Filter, PatientList, pageHolding } from './PatientList.tsx'

const ORDERS = { highest: 'Highest risk', lowest: 'Lowest risk', id: 'Id' }

function Patients({ run, evaluation }: { run: Run; evaluation: Evaluation }): ReactElement {
  const [typed, setTyped] = useState('')
  const [split, setSplit] = useState<Filter['split']>('test')
  const [order, setOrder] = useState<Filter['order']>('highest')
  const [picked, pick] = useState<string>()
  const search = useSettled(typed.trim())
  // Whoever types an id wants that patient, whichever group they fell in.
  const filter = { run: run.id, search, split: search ? 'all' : split, order }
  const first = useCall('patients.page', pageHolding(filter, 0), { keepLast: true })
  const chosen = picked ?? first.data?.patients[0]?.id
  const patient = useCall('patients.get', chosen === undefined ? undefined : { run: run.id, patient: chosen }, {
    keepLast: true,
  })
  const find = (text: string): void => {
    setTyped(text)
    pick(undefined)
  }

  return (
    <div className="sides narrow">
      <section className="stack patients" aria-label="Choices">
        <TextField type="search" label="Find a patient by id" value={typed} onChange={find} />
        <div className="pair fields">
          <Select
            label="Show"
            disabled={search !== ''}
            value={filter.split}
            options={{ all: 'Everyone', ...SPLIT_TITLES }}
            onChange={setSplit}
          />
          <Select label="Sort by" value={order} options={ORDERS} onChange={setOrder} />
        </div>
        <ErrorNotice error={first.error} />
        {first.data && (
          <>
            <p className="muted">
              {counted(first.data.total, 'patient')}, with risk within {span(evaluation.intervals.at(-1)!)}
            </p>
            <PatientList
              key={JSON.stringify(filter)}
              filter={filter}
              total={first.data.total}
              chosen={chosen}
              onChoose={pick}
            />
          </>
        )}
      </section>
      <section className="stack" aria-label="Results" tabIndex={0}>
        <Warnings warnings={run.plan.warnings} />
        {first.data && chosen === undefined ? (
          <Empty title="No patient matches">
            Only members of this run's cohort have a curve. Check the id, or show everyone.
          </Empty>
        ) : (
          <Answer query={patient} waiting="Drawing the curves…">
            {(view) => (
              <PatientCurves patient={view} evaluation={evaluation} showsDeath={run.plan.cohort!.deaths > 0} />
            )}
          </Answer>
        )}
      </section>
    </div>
  )
}

type Props = Navigation & { overview: Overview; studyId?: string; runId?: string; chooseRun: (run: string) => void }

export function PatientsStep({ overview, studyId, runId, chooseRun, goTo }: Props): ReactElement {
  const done = overview.runs.filter(({ state }) => state === 'done')
  const listing = done.find(({ id }) => id === runId) ?? done.findLast((run) => !studyId || run.studyId === studyId)
  const { data: run, error } = useCall('run.get', listing && { run: listing.id }, {
    refetchInterval: ({ state }) => (state.data?.state === 'done' ? false : 200),
  })
  const save = useAction('predictions.export')
  const evaluation = run?.result?.evaluation
  const isSynthetic = overview.extracts.find(({ id }) => id === listing?.extractId)?.summary.synthetic

  const runTitles = Object.fromEntries(done.toReversed().map(({ id, name }) => [id, `${id}: ${name}`]))
  const actions = done.length > 0 && (
    <>
      <Select<string>
        label="Run"
        value={listing?.id ?? ''}
        options={{ ...(!listing && { '': 'Choose…' }), ...runTitles }}
        onChange={chooseRun}
      />
      <button type="button" disabled={!evaluation || save.isPending} onClick={() => save.mutate({ run: run!.id })}>
        Export CSV…
      </button>
    </>
  )
  const content = (): ReactElement => {
    if (run && evaluation) return <Patients key={run.id} run={run} evaluation={evaluation} />
    if (listing && !run?.result) return <output className="loading">Opening the run…</output>
    return (
      <Empty title="There are no curves yet" action={<GoButton to="Train" goTo={goTo} />}>
        {listing
          ? 'This run only pretrained: its study has no cohort.'
          : "Each patient's curves appear here once a run of this study has finished."}
      </Empty>
    )
  }
  return (
    <Page
      title="Patients"
      lead={<>Predictions as of each index day. {isSynthetic && <SyntheticBadge />}</>}
      actions={actions}
    >
      <ErrorNotice error={error ?? save.error} />
      {save.data && (
        <Notice tone="info">Saved. The file holds patient ids, so keep it as safely as the extract.</Notice>
      )}
      {content()}
    </Page>
  )
}
