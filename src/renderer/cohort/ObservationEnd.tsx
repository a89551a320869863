import type { ReactElement } from 'react'
import type { ExtractSummary } from '../../shared/extract.ts'
import { NumberField, Select, TextField } from '../components/fields.tsx'
import type { Draft } from '../draft.ts'

const RECORDED: Record<ExtractSummary['observationEnd'], string> = {
  recorded: 'As the extract records it',
  lastVisit: 'As recorded, which is at the last visit',
  yearAfterLastDischarge: '365 days after the last discharge, as in MIMIC-IV',
  extractEnd: "On the extract's last date",
  unknown: 'Not recorded for everyone: choose',
}

export function ObservationEnd({ draft, summary }: { draft: Draft; summary: ExtractSummary }): ReactElement {
  const chosen = draft.study.cohort!.observationEnd
  const set = (observationEnd: typeof chosen): void => draft.changeIn('cohort', { observationEnd })
  const problem = draft.problemAt('cohort.observationEnd')
  const choices = {
    extract: undefined,
    date: { date: summary.dates?.last ?? '' },
    lastEvent: { daysAfterLastEvent: 365 },
  }
  return (
    <>
      <Select
        label="Observation ends"
        value={!chosen ? 'extract' : 'date' in chosen ? 'date' : 'lastEvent'}
        options={{
          extract: RECORDED[summary.observationEnd],
          date: 'On one date for everyone',
          lastEvent: "Some days after each patient's last event",
        }}
        hint="After this, an outcome could happen without your knowing."
        onChange={(choice) => set(choices[choice])}
      />
      {chosen && 'date' in chosen && (
        <TextField
          type="date"
          label="Last day of observation"
          value={chosen.date}
          problem={problem && 'Give a whole date.'}
          onChange={(date) => set({ date })}
        />
      )}
      {chosen && 'daysAfterLastEvent' in chosen && (
        <NumberField
          label="Days after the last event"
          value={chosen.daysAfterLastEvent}
          problem={problem && 'Give a whole number of days, 0 or more.'}
          onChange={(days) => set({ daysAfterLastEvent: days! })}
        />
      )}
    </>
  )
}
