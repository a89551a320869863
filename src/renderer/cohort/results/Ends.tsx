import type { ReactElement, ReactNode } from 'react'
import { DAYS_PER_YEAR } from '../../../domain/base/days.ts'
import { endRows } from '../../../domain/present/end-rows.ts'
import type { EndComparison } from '../../../domain/results/previews.ts'
import { grouped, percent } from '../../../domain/base/words.ts'
import { Drawing } from '../../charts/Drawing.tsx'
import { Notice } from '../../components/Notice.tsx'
import { Table } from '../../components/layout.tsx'
import { Answer } from '../../components/states.tsx'
import { type Draft, useSlowPreview } from '../../draft.ts'

const ADVICE =
  'Ending at or soon after the last event drops the healthy patients who never came back, which overstates risk, and misses any death after that day, which understates it. One date for everyone counts those who moved away as healthy, and understates it. Choose by how the data were collected, not by the number.'

/** `reason` says why the study has to choose. */
export function Ends({ draft, reason }: { draft: Draft; reason?: string }): ReactElement {
  const preview = useSlowPreview('cohort.ends', draft, ['cohort'])
  const cells = ({ label, observationEnd, isChosen, patients, personDays, risk }: EndComparison): ReactNode[] => [
    label,
    grouped(patients),
    grouped(personDays / DAYS_PER_YEAR),
    risk ? (
      <>
        <strong>{percent(risk.y)}</strong>{' '}
        <span className="muted">{`(${percent(risk.low)} to ${percent(risk.high)})`}</span>
      </>
    ) : (
      'Nobody is followed that far'
    ),
    isChosen ? (
      <span className="badge state-done">Chosen</span>
    ) : (
      <button
        type="button"
        className="quiet export"
        aria-label={`Choose: ${label}`}
        onClick={() => draft.changeIn('cohort', { observationEnd })}
      >
        Choose
      </button>
    ),
  ]
  return (
    <section className="card stack">
      {reason && <Notice tone="warning">{reason} Choose an end, and the cohort appears.</Notice>}
      <Answer {...preview} waiting="Comparing ends of observation…">
        {(ends) => (
          <Drawing title="How the end of observation changes the risk" note={ADVICE} rows={() => endRows(ends)}>
            <Table
              head={['Observation ends', 'Patients', 'Person-years', 'Risk by the horizon (95% CI)', 'Choice']}
              rows={ends.map((end) => ({ key: end.label, cells: cells(end) }))}
            />
          </Drawing>
        )}
      </Answer>
    </section>
  )
}
