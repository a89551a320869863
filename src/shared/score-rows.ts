// The measures that the window and the terminal show, in order.
import type { Score } from '../core/survival/score.ts'

const fixed = (value: number | null, digits = 3): string => value?.toFixed(digits) ?? '–'

function withInterval(value: number | null, error: number | null): string {
  if (value === null || error === null) return fixed(value)
  return `${fixed(value)} (${fixed(Math.max(0, value - 1.96 * error))}–${fixed(Math.min(1, value + 1.96 * error))})`
}

export const SCORE_ROWS: { title: string; meaning: string; show: (score: Score) => string }[] = [
  {
    title: "Harrell's C",
    meaning: 'How well patients are ranked; 0.5 is chance',
    show: ({ harrellC }) => fixed(harrellC),
  },
  { title: 'AUC (95% CI)', meaning: 'The same, at the horizon', show: ({ auc, aucSe }) => withInterval(auc, aucSe) },
  {
    title: 'Brier score (95% CI)',
    meaning: 'Squared error; lower is better',
    show: ({ brier, brierSe }) => withInterval(brier, brierSe),
  },
  {
    title: 'Observed / expected',
    meaning: 'Near 1 if risks are right on average',
    show: (score) => fixed(score.observedOverExpected, 2),
  },
]
