import './cohort.css'
import type { ReactElement } from 'react'
import type { Extract } from '../../shared/extract.ts'
import type { CohortPreview } from '../../shared/previews.ts'
import { DAYS_PER_YEAR } from '../../shared/days.ts'
import { grouped } from '../../shared/words.ts'
import { Lines, type Series } from '../charts/Lines.tsx'
import { RISK_AXIS, followUpAxis } from '../charts/axes.ts'
import { Warnings } from '../components/Notice.tsx'
import { Card, Figures, Page, Sides } from '../components/layout.tsx'
import { Answer, Empty } from '../components/states.tsx'
import { type Draft, usePreview } from '../draft.ts'
import { GoButton } from '../shell/NeedsStudy.tsx'
import type { Navigation } from '../shell/steps.ts'
import { CohortRules } from './CohortRules.tsx'

function Attrition({ attrition }: Pick<CohortPreview, 'attrition'>): ReactElement {
  return (
    <ol className="attrition">
      {[...attrition.entries()].map(([place, { label, patients }]) => {
        const lost = (attrition[place - 1]?.patients ?? patients) - patients
        return (
          <li key={place}>
            <span>{label}</span>
            <span className="bar">
              <span style={{ width: `${(100 * patients) / attrition[0].patients}%` }} />
            </span>
            <strong>{grouped(patients)}</strong>
            <span className="muted">{lost > 0 && `−${grouped(lost)}`}</span>
          </li>
        )
      })}
    </ol>
  )
}

function CohortResults({
  attrition,
  patients,
  outcomes,
  deaths,
  censored,
  personDays,
  curves: observed,
  warnings,
}: CohortPreview): ReactElement {
  const series: Series[] = observed ? [{ name: 'Outcome', tone: 'main', steps: true, points: observed.outcome }] : []
  if (observed && deaths > 0)
    series.push({
      name: 'Death before the outcome',
      tone: 'second',
      steps: true,
      points: observed.competing,
    })
  return (
    <>
      <Warnings warnings={warnings} />
      <Card title="Who is in the cohort">
        <Figures
          figures={{
            Patients: grouped(patients),
            Outcomes: grouped(outcomes),
            'Died first': grouped(deaths),
            Neither: grouped(censored),
            'Person-years': grouped(personDays / DAYS_PER_YEAR),
          }}
        />
        <Attrition attrition={attrition} />
      </Card>
      {observed && (
        <Card title="What happened to them">
          <Lines
            title="Observed risk"
            series={series}
            x={followUpAxis(observed.horizon)}
            y={{ ...RISK_AXIS, title: 'Cumulative incidence, allowing for censoring and for death (Aalen–Johansen)' }}
          />
        </Card>
      )}
    </>
  )
}

export function CohortStep({ draft, extract, goTo }: Navigation & { draft: Draft; extract: Extract }): ReactElement {
  const preview = usePreview('cohort.preview', draft, ['cohort'])
  const lacksCodes = [draft.study.cohort!.index, draft.study.cohort!.outcome].some(({ length }) => length === 0)
  return (
    <Page
      title="Cohort"
      lead="Say who the study is about and what to predict. The counts follow every edit."
      actions={
        <GoButton to="Sequence" goTo={goTo}>
          Next: Sequence
        </GoButton>
      }
    >
      <Sides choices={<CohortRules draft={draft} extract={extract} />}>
        {draft.problemAt('cohort') ? (
          <Empty title={lacksCodes ? 'Choose an index and an outcome' : 'One of the rules is not finished'}>
            {lacksCodes
              ? 'The cohort appears here as soon as both are set.'
              : 'Give each criterion a code, and mend any field marked in red.'}
          </Empty>
        ) : (
          <Answer {...preview} waiting="Counting patients…">
            {(cohort) => <CohortResults {...cohort} />}
          </Answer>
        )}
      </Sides>
    </Page>
  )
}
