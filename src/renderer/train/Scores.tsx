import type { ReactElement } from 'react'
import { BASELINE_TITLES } from '../../shared/evaluation-words.ts'
import { type Evaluation, FEWEST_OUTCOMES_TO_SCORE } from '../../shared/run.ts'
import { counted, span } from '../../shared/words.ts'
import { NearChance } from '../components/NearChance.tsx'
import { Notice } from '../components/Notice.tsx'
import { Card, Figures } from '../components/layout.tsx'

const shown = ({ harrellC }: Evaluation['test']['cox']): string => harrellC?.toFixed(3) ?? 'undefined'

type Props = Evaluation & { run: string; onEvaluate: () => void }

export function Scores({ run, test, verdict, onEvaluate }: Props): ReactElement {
  const { transformer, cox, clinical } = test
  const { n, outcomes, horizon } = transformer
  const figures = {
    "Harrell's C, this model": shown(transformer),
    [BASELINE_TITLES.cox]: shown(cox),
    ...(clinical && { [BASELINE_TITLES.clinical]: shown(clinical) }),
  }
  // A run of an older version has no verdict.
  const isNoBetter = transformer.harrellC! <= cox.harrellC!
  const sentences =
    verdict ?? (isNoBetter ? ['On these patients, the simpler Cox model ranks risk at least as well.'] : [])
  return (
    <Card
      title="How good is it?"
      note={`${run}, on ${counted(n, 'test patient')}, with ${counted(outcomes, 'outcome')} within ${span(horizon)}.`}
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
          <NearChance {...transformer} />
          {sentences.map((sentence) => (
            <p key={sentence}>{sentence}</p>
          ))}
          <p className="muted">0.5 is chance. To choose between runs, compare them on validation patients instead.</p>
        </>
      )}
    </Card>
  )
}
