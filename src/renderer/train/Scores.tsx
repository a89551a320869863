import type { ReactElement } from 'react'
import { type Evaluation, FEWEST_OUTCOMES_TO_SCORE } from '../../shared/run.ts'
import { counted, span } from '../../shared/words.ts'
import { Notice } from '../components/Notice.tsx'
import { Card, Figures } from '../components/layout.tsx'

const shown = ({ harrellC }: Evaluation['test']['cox']): string => harrellC?.toFixed(3) ?? 'undefined'

export function Scores({ test, verdict, onEvaluate }: Evaluation & { onEvaluate: () => void }): ReactElement {
  const { transformer, cox, clinical } = test
  const { n, outcomes, horizon } = transformer
  const figures = {
    "Harrell's C, this model": shown(transformer),
    'Cox on codes': shown(cox),
    ...(clinical && { 'Age, sex and Charlson': shown(clinical) }),
  }
  // A run of an older version has no verdict.
  const isNoBetter = transformer.harrellC! <= cox.harrellC!
  const sentences =
    verdict ?? (isNoBetter ? ['On these patients, the simpler Cox model ranks risk at least as well.'] : [])
  return (
    <Card
      title="How good is it?"
      note={`On ${counted(n, 'test patient')}, with ${counted(outcomes, 'outcome')} within ${span(horizon)}.`}
      actions={
        <button type="button" onClick={onEvaluate}>
          See the evaluation
        </button>
      }
    >
      {outcomes < FEWEST_OUTCOMES_TO_SCORE ? (
        <Notice tone="warning">
          That is too few outcomes to say. Any score would be mostly chance, so none is shown. The evaluation says how
          many it would take.
        </Notice>
      ) : (
        <>
          <Figures figures={figures} />
          {sentences.map((sentence) => (
            <p key={sentence}>{sentence}</p>
          ))}
          <p className="muted">0.5 is chance. To choose between runs, compare them on validation patients instead.</p>
        </>
      )}
    </Card>
  )
}
