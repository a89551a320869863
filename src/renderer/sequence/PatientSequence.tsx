import { type ReactElement, useState } from 'react'
import { displayCode } from '../../shared/codes.ts'
import type { SequenceView as Sequence } from '../../shared/previews.ts'
import { counted } from '../../shared/words.ts'
import { useCall, useSettled } from '../api.ts'
import { Warnings } from '../components/Notice.tsx'
import { VisitList, visitClass } from '../components/VisitList.tsx'
import { Select, TextField } from '../components/fields.tsx'
import { Card } from '../components/layout.tsx'
import { Answer } from '../components/states.tsx'
import { type Draft, usePart } from '../draft.ts'

function Tokens({ tokens, visitIds, ages, mask, visits }: Sequence): ReactElement {
  const real = [...tokens.keys()].filter((at) => mask[at])
  const titles = new Map(visits.flatMap(({ codes }) => codes.map(({ code, title }) => [code, title])))
  return (
    <ol className="tokens" aria-label="Tokens">
      {real.map((at) => (
        <li
          key={at}
          className={visitClass(visitIds[at])}
          title={`Position ${at}: ${tokens[at]} ${titles.get(tokens[at]) ?? ''}`}
        >
          <code>{displayCode(tokens[at])}</code>
          <span>{visitIds[at] > 0 ? `visit ${visitIds[at]} · age ${ages[at] ?? '?'}` : 'start'}</span>
        </li>
      ))}
      {real.length < tokens.length && (
        <li className="no-visit">
          <code>[PAD] × {tokens.length - real.length}</code>
          <span>ignored</span>
        </li>
      )}
    </ol>
  )
}

export function PatientSequence({ draft, examples }: { draft: Draft; examples: string[] }): ReactElement {
  const [example, setExample] = useState(Math.floor(examples.length / 2))
  const [typed, setTyped] = useState('')
  const place = Math.min(example, examples.length - 1)
  const patient = useSettled(typed.trim() || examples[place])
  const { study } = usePart(draft, ['cohort', 'sequence', 'seed'])
  const sequence = useCall('sequence.patient', study && { study, patient, draw: 0 }, { keepLast: true })
  const choose = (value: string): void => {
    setExample(Number(value))
    setTyped('')
  }

  return (
    <Card title="What the model sees of one patient">
      <div className="pair fields">
        <Select<string>
          label="Examples, from shortest to longest"
          value={String(place)}
          options={Object.fromEntries(examples.entries())}
          onChange={choose}
        />
        <TextField type="search" label="Or any patient's id" value={typed} onChange={setTyped} />
      </div>
      <Answer query={sequence} waiting="Reading the history…">
        {(shown) => (
          <>
            <Warnings warnings={shown.warnings} />
            <p>
              As of <strong>{shown.asOf}</strong>: {counted(shown.visits.length - shown.droppedVisits, 'visit')} kept,{' '}
              {shown.droppedVisits} dropped, {counted(shown.laterEvents, 'later event')} hidden. Each token carries its
              visit's number, which also says how tokens are averaged back into visits.
            </p>
            <Tokens {...shown} />
            <h3>The same history, by visit</h3>
            <VisitList visits={shown.visits} />
          </>
        )}
      </Answer>
    </Card>
  )
}
