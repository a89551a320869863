import './sequence.css'
import type { ReactElement } from 'react'
import type { SequenceSummary } from '../../shared/previews.ts'
import { defaultsFor } from '../../shared/study.ts'
import { counted, grouped, percent } from '../../shared/words.ts'
import { Bars, bandLabel } from '../charts/Bars.tsx'
import { Warnings } from '../components/Notice.tsx'
import { Choice, NumberField } from '../components/fields.tsx'
import { Card, Figures, Page, Sides } from '../components/layout.tsx'
import { Answer, Empty } from '../components/states.tsx'
import { type Draft, usePreview } from '../draft.ts'
import { GoButton, NeedsCohort } from '../shell/NeedsStudy.tsx'
import type { Navigation } from '../shell/steps.ts'
import { PatientSequence } from './PatientSequence.tsx'

function SequenceOptions({ draft }: { draft: Draft }): ReactElement {
  const { maxTokens, longHistories, minCodeCount } = draft.study.sequence ?? {}
  const usual = defaultsFor().sequence
  return (
    <Card title="How histories are laid out" note="The defaults suit most studies.">
      <NumberField
        label="Most tokens for a patient"
        value={maxTokens}
        placeholder={usual.maxTokens}
        hint="Each recorded code is one token. More tokens hold more history, and train more slowly."
        problem={draft.problemAt('sequence.maxTokens')}
        onChange={(value) => draft.changeIn('sequence', { maxTokens: value })}
      />
      <Choice
        label="When a history is longer, keep"
        value={longHistories ?? usual.longHistories}
        options={{ recent: 'The latest visits', sample: 'A sample of visits' }}
        hint="Visits are kept whole, and the latest is always among them."
        onChange={(value) => draft.changeIn('sequence', { longHistories: value })}
      />
      <NumberField
        label="Fewest training patients for a code"
        value={minCodeCount}
        placeholder={usual.minCodeCount}
        hint="A rarer code is read as unknown."
        problem={draft.problemAt('sequence.minCodeCount')}
        onChange={(value) => draft.changeIn('sequence', { minCodeCount: value })}
      />
    </Card>
  )
}

function Summary({
  patients,
  medianTokens,
  truncated,
  trimmed,
  vocabulary,
  coverage,
  lengths,
}: SequenceSummary): ReactElement {
  const tooLong = `${counted(trimmed, 'patient')} of ${grouped(patients)}: the latest visit is too long by itself and is trimmed, diagnoses kept first. Allow more tokens to keep it whole.`
  return (
    <Card title="The whole cohort">
      <Figures
        figures={{
          'Median tokens': grouped(medianTokens),
          'Histories cut short': percent(truncated / patients),
          'Distinct codes': grouped(vocabulary),
          'Held-out codes known': coverage === null ? '–' : percent(coverage),
        }}
      />
      <Warnings warnings={trimmed > 0 ? [tooLong] : []} />
      <Bars
        title="Patients by length of history"
        across="Tokens before any cut"
        counts="Patients"
        bars={lengths.map((band) => ({ label: bandLabel(band), value: band.patients, standsOut: band.to === null }))}
      />
    </Card>
  )
}

export function SequenceStep({ draft, goTo }: Navigation & { draft: Draft }): ReactElement {
  const preview = usePreview('sequence.summary', draft, ['cohort', 'sequence', 'splitSeed', 'seed'])
  const results = draft.problemAt('sequence') ? (
    <Empty title="One of the options cannot be used">Mend the field marked in red.</Empty>
  ) : (
    <Answer {...preview} waiting="Laying out histories…">
      {(summary) => (
        <>
          <Summary {...summary} />
          <PatientSequence draft={draft} examples={summary.examples} />
        </>
      )}
    </Answer>
  )
  return (
    <Page
      title="Sequence"
      lead="The model reads each history as one row of codes, up to the index day and never beyond."
      actions={
        <GoButton to="Train" goTo={goTo}>
          Next: Train
        </GoButton>
      }
    >
      {draft.problemAt('cohort') ? (
        <NeedsCohort goTo={goTo} />
      ) : (
        <Sides choices={<SequenceOptions draft={draft} />}>{results}</Sides>
      )}
    </Page>
  )
}
