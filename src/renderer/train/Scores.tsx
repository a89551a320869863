import type { ReactElement } from 'react'
import { type Evaluation, FEWEST_OUTCOMES_TO_SCORE } from '../../shared/run.ts'
import { SCORE_ROWS } from '../../shared/score-rows.ts'
import { counted, span } from '../../shared/words.ts'
import { Notice } from '../components/Notice.tsx'
import { Card, Table } from '../components/layout.tsx'

export function Scores({ transformer, cox }: Evaluation['test']): ReactElement {
  const { n, outcomes, horizon } = transformer
  const rows = SCORE_ROWS.map(({ title, meaning, show }) => {
    const heading = (
      <>
        {title} <p className="muted">{meaning}</p>
      </>
    )
    return { key: title, cells: [heading, show(transformer), show(cox)] }
  })
  return (
    <Card
      title="How good is it?"
      note={`On ${counted(n, 'test patient')} that it never saw, with ${counted(outcomes, 'outcome')} within ${span(horizon)}.`}
    >
      {outcomes < FEWEST_OUTCOMES_TO_SCORE ? (
        <Notice tone="warning">
          That is too few outcomes to say. Any score would be mostly chance, so none is shown.
        </Notice>
      ) : (
        <>
          <Table head={['Measure', 'This model', 'Cox on age, sex and codes']} rows={rows} />
          {transformer.harrellC! <= cox.harrellC! && (
            <Notice tone="info">On these patients, the simpler Cox model ranks risk at least as well.</Notice>
          )}
        </>
      )}
    </Card>
  )
}
