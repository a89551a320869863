import { type ReactElement, useRef } from 'react'
import type { Extract } from '../../shared/extract.ts'
import { span } from '../../shared/words.ts'
import { Choice, NumberField, TextField } from '../components/fields.tsx'
import { Card } from '../components/layout.tsx'
import type { Draft } from '../draft.ts'
import { CodePicker } from './CodePicker.tsx'
import { Criteria } from './Criteria.tsx'
import { ObservationEnd } from './ObservationEnd.tsx'

export function CohortRules({ draft, extract }: { draft: Draft; extract: Extract }): ReactElement {
  const { study, problemAt } = draft
  const { index, outcome, horizonDays, priorObservationDays, age: [youngest, oldest] = [null, null] } = study.cohort!
  const change = (values: Partial<typeof study.cohort>): void => draft.changeIn('cohort', values)
  // A look at another option must not cost a list of codes.
  const lists = useRef({ index: [] as string[], outcome: [] as string[] })
  const switched = <Other extends string>(
    rule: 'index' | 'outcome',
    choice: Other | 'codes',
  ): Exclude<Other, 'codes'> | string[] => {
    const before = study.cohort![rule]
    if (Array.isArray(before)) lists.current[rule] = before as string[]
    return choice === 'codes' ? lists.current[rule] : (choice as Exclude<Other, 'codes'>)
  }
  return (
    <>
      <TextField label="Name of the study" value={study.name ?? ''} onChange={(name) => draft.change({ name })} />

      <Card title="Index day" note="The day from which risk is predicted.">
        <Choice
          label="Each patient's first"
          value={index === 'discharge' ? index : 'codes'}
          options={{ codes: 'Code from a list', discharge: 'Hospital discharge' }}
          onChange={(choice) => change({ index: switched('index', choice) })}
        />
        {Array.isArray(index) && (
          <CodePicker
            label="Index codes"
            extract={study.extract}
            patterns={index as string[]}
            onChange={(codes) => change({ index: codes })}
          />
        )}
      </Card>

      <Card title="Outcome" note="What is predicted, and how far ahead.">
        <Choice
          label="The first"
          value={Array.isArray(outcome) ? 'codes' : outcome}
          options={{ codes: 'Code from a list', admission: 'Admission', death: 'Death' }}
          onChange={(choice) => change({ outcome: switched('outcome', choice) })}
        />
        {Array.isArray(outcome) && (
          <CodePicker
            label="Outcome codes"
            extract={study.extract}
            patterns={outcome as string[]}
            onChange={(codes) => change({ outcome: codes })}
          />
        )}
        <NumberField
          label="Horizon, in days"
          value={horizonDays}
          hint={horizonDays > 0 && `Risk within ${span(horizonDays)}.`}
          problem={problemAt('cohort.horizonDays')}
          onChange={(days) => change({ horizonDays: days })}
        />
        <ObservationEnd draft={draft} summary={extract.summary} />
      </Card>

      <Card title="Who is eligible" note="Judged on the index day, from what is known by then.">
        <div className="pair fields">
          <NumberField
            label="Youngest age"
            problem={problemAt('cohort.age[0]')}
            value={youngest}
            placeholder="No limit"
            onChange={(age) => change({ age: [age ?? null, oldest] })}
          />
          <NumberField
            label="Oldest age"
            value={oldest}
            placeholder="No limit"
            problem={problemAt('cohort.age[0]') ? undefined : problemAt('cohort.age')}
            onChange={(age) => change({ age: [youngest, age ?? null] })}
          />
        </div>
        <NumberField
          label="Days observed beforehand, at least"
          value={priorObservationDays}
          placeholder="0"
          hint="A year or more makes it likelier that a first code is a new diagnosis."
          problem={problemAt('cohort.priorObservationDays')}
          onChange={(days) => change({ priorObservationDays: days })}
        />
        <Criteria draft={draft} />
      </Card>
    </>
  )
}
