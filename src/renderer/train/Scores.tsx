import type { ReactElement } from 'react'
import { type Evaluation, FEWEST_OUTCOMES_TO_SCORE } from '../../shared/run.ts'
import { counted, span } from '../../shared/words.ts'
import { Notice } from '../components/Notice.tsx'
import { Card, Figures } from '../components/layout.tsx'

export function Scores({
  transformer,
  cox,
  onEvaluate,
}: Evaluation['test'] & { onEvaluate: () => void }): ReactElement {
  const { n, outcomes, horizon } = transformer
  const [own, baseline] = [transformer.harrellC, cox.harrellC].map((value) => value?.toFixed(3) ?? 'undefined')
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
          That is too few outcomes to say. Any score would be mostly chance, so none is shown.
        </Notice>
      ) : (
        <>
          <Figures figures={{ "Harrell's C, this model": own, 'Cox on age, sex and codes': baseline }} />
          <p className="muted">
            {transformer.harrellC! <= cox.harrellC! &&
              'On these patients, the simpler Cox model ranks risk at least as well. '}
            0.5 is chance. The evaluation says how sure these figures are. To choose between runs, compare them on
            validation patients instead.
          </p>
        </>
      )}
    </Card>
  )
}
