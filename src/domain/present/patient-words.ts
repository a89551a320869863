// What is said beside one patient's curve, in the window and the terminal.
import { counted, percent } from '../base/words.ts'
import type { Influences } from '../results/patient-view.ts'
import { sizeInWords } from '../survival/counted.ts'
import type { Similar } from '../survival/peers.ts'

export function similarNote(similar: Similar | null): string {
  if (!similar) return 'There are too few test patients to show a group of similar predicted risk.'
  const { events, predicted, byFolds, beyond } = similar
  const group = byFolds
    ? `${sizeInWords(similar, 'other patient')} nearest by the risk that their own fold gave them`
    : `${sizeInWords(similar, 'other test patient')} nearest in predicted risk`
  const risks = `${percent(predicted.low)} to ${percent(predicted.high)}, mean ${percent(predicted.mean)}`
  const gap = beyond
    ? ` This patient's risk is far ${beyond} all of theirs, so a risk like it has never been tested, and their curve is no check on it.`
    : ''
  return `Similar patients are the ${group} (${risks}), with ${counted(events, 'event')}.${gap}`
}

const shown = (value: number | string): string =>
  typeof value === 'number' ? `${Number(value.toPrecision(6))}` : value

/** Such as "Creatinine (last 1.4 mg/dL)". */
export function titleWithValues({ title, values }: Influences['codes'][number]): string {
  const last = values?.map(({ value, unit }) => `${shown(value)} ${unit}`.trim()).join('; ')
  return last ? `${title} (last ${last})`.trim() : title
}

export const covariateChange = ({ value, typical }: Influences['covariates'][number]): string =>
  `${value === null ? 'missing' : shown(value)} (typical: ${shown(typical)})`

export const MADE_TYPICAL =
  'A covariate is taken out by making it typical: the median of the training patients, or their commonest level.'
export const RESULTS_GO_TOO = 'A visit or a code is taken out with its results.'
