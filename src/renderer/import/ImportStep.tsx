import { type ReactElement, useState } from 'react'
import type { Overview, Selection } from '../../shared/calls.ts'
import { queries, useAction } from '../api.ts'
import { ErrorNotice } from '../components/Notice.tsx'
import { Card, Page, SyntheticBadge } from '../components/layout.tsx'
import type { Step } from '../shell/steps.ts'
import { ExtractCard } from './ExtractCard.tsx'
import { ImportForm, ImportProgress } from './ImportForm.tsx'

type Props = { overview: Overview; openStudy: (id: string, at: Step) => void }

const TOUR: Record<Step, string> = {
  Import: 'Espalier reads your export, and accounts for every row.',
  Cohort: 'You say who the study is about, and which outcome to predict.',
  Sequence: "You see each patient's history exactly as the model will.",
  Train: 'A BERT-style model learns here, and is tested beside a Cox model.',
  Patients: 'Each patient gets a hazard and a risk over time, with death as a competing risk.',
}

function Tour(): ReactElement {
  return (
    <Card title="How a study goes">
      <ol className="tour">
        {Object.entries(TOUR).map(([step, what], at) => (
          <li key={step}>
            <h3>
              {at + 1}. {step}
            </h3>
            <p className="muted">{what}</p>
          </li>
        ))}
      </ol>
    </Card>
  )
}

function SampleCard({ openStudy }: Pick<Props, 'openStudy'>): ReactElement {
  const sample = useAction('sample.start', ({ studyId }) => openStudy(studyId, 'Train'))
  return (
    <Card title="Try it on a sample" actions={<SyntheticBadge />}>
      <p>
        Heart failure after type 2 diabetes, in 20,000 simulated patients. It trains a small model and reaches curves in
        about a minute.
      </p>
      <ErrorNotice error={sample.error} />
      {sample.isPending ? (
        <ImportProgress starting="Simulating patients" />
      ) : (
        <div className="row">
          <button type="button" onClick={() => sample.mutate(null)}>
            Run the sample study
          </button>
        </div>
      )}
    </Card>
  )
}

export function ImportStep({ overview, openStudy }: Props): ReactElement {
  const [selection, setSelection] = useState<Selection | null>(null)
  const choose = useAction('import.choose', setSelection)
  const extracts = overview.extracts.filter(({ name }) => name !== null)
  const finish = (): void => {
    setSelection(null)
    // Answers are filed under the extract's name, which may now stand for other data.
    queries.removeQueries({
      predicate: ({ queryKey }) => /^(codes|cohort|sequence)\.|^run\.plan/.test(String(queryKey[0])),
    })
  }

  const [title, lead] =
    extracts.length > 0
      ? ['Import', 'Bring in an extract, check what was read, and start a study on it.']
      : [
          'Welcome to Espalier',
          "From exported health records to each patient's hazard curve, in five steps, without the data leaving this computer.",
        ]
  return (
    <Page title={title} lead={lead}>
      <div className="stack scrolls">
        {selection ? (
          <ImportForm
            key={selection.id}
            selection={selection}
            takenNames={extracts.map(({ name }) => name!)}
            onClose={finish}
          />
        ) : (
          <div className="pair">
            <Card title="Import your extract">
              <p>
                MIMIC-IV's hosp tables, a Synthea export, or plain CSV: <code>events.csv</code> with{' '}
                <code>patient_id</code>, <code>date</code> and <code>code</code>, and optionally{' '}
                <code>patients.csv</code> and <code>visits.csv</code>. Your files are only read.
              </p>
              <ErrorNotice error={choose.error} />
              <div className="row">
                <button type="button" className="primary" onClick={() => choose.mutate({ kind: 'folder' })}>
                  Choose a folder…
                </button>
                <button type="button" onClick={() => choose.mutate({ kind: 'files' })}>
                  Choose files or a zip…
                </button>
              </div>
            </Card>
            <SampleCard openStudy={openStudy} />
          </div>
        )}
        {extracts.length === 0 && <Tour />}
        {extracts.map((extract) => (
          <ExtractCard key={extract.id} extract={extract} onStudy={(id) => openStudy(id, 'Cohort')} />
        ))}
        <p className="muted">
          Everything is stored in <code>{overview.folder}</code>
        </p>
      </div>
    </Page>
  )
}
