// What an evaluation means, in sentences. None holds a count of these patients, so the report can use them all.
import type { Assessment } from '../core/survival/assessment.ts'
import type { Differences } from '../core/survival/measures.ts'
import type { Needed } from '../core/survival/sample-size.ts'
import { withInterval } from './evaluation-rows.ts'
import type { BaselineFacts, RunEvaluation } from './evaluation.ts'
import { FEWEST_OUTCOMES_TO_SCORE } from './run.ts'
import { counted, grouped, percent } from './words.ts'

type Compared = { title: string; differences?: Differences }

export const BASELINE_TITLES = { cox: 'Cox on codes', clinical: 'Clinical baseline' }

/** Better means that the paired interval of Harrell's C lies above zero. */
export const beats = ({ differences }: Compared): boolean => (differences?.harrellC?.low ?? 0) > 0

export function verdictOn(baseline: Compared): string {
  const { harrellC, brier } = baseline.differences!
  const name = baseline.title === BASELINE_TITLES.cox ? 'the Cox model on codes' : 'the clinical baseline'
  if (!harrellC) return `The transformer cannot be compared with ${name}.`
  const ranking = beats(baseline)
    ? `ranks patients better than ${name}`
    : harrellC.high < 0
      ? `ranks patients worse than ${name}`
      : `is no better than ${name}, as far as these patients can show`
  const error =
    brier && brier.low > 0 ? ' Its Brier score is worse.' : brier && brier.high < 0 ? ' Its Brier score is better.' : ''
  return `The transformer ${ranking}: the difference in Harrell's C is ${withInterval(harrellC)}.${error}`
}

/** A rule of thumb. Below it, curves look as convincing as any, but say little about who is at more risk. */
const WEAK_BELOW = 0.6

/** A warning, or none. */
export function nearChance(harrellC: number | null | undefined, outcomes: number): string[] {
  if (typeof harrellC !== 'number' || harrellC >= WEAK_BELOW || outcomes < FEWEST_OUTCOMES_TO_SCORE) return []
  return [
    `This model ranks patients little or no better than chance (C is ${harrellC.toFixed(3)}; chance is 0.5). Do not read much into one patient's risk being above another's.`,
  ]
}

const amount = ({ outcomes, patients }: Needed): string =>
  `${counted(outcomes, 'outcome')}${patients === null ? '' : ` (${counted(patients, 'patient')})`}`

export function sampleSizeNote({ needed, outcomes }: Pick<Assessment, 'needed' | 'outcomes'>, trains: boolean): string {
  const toValidate = `By Riley's criteria, measuring concordance and overall calibration precisely takes at least ${amount(needed.validate)}`
  const verdict =
    outcomes >= needed.validate.outcomes ? ', which these patients have.' : ', which is more than these patients have.'
  const toDevelop = ` Fitting even a regression of 20 parameters takes at least ${amount(needed.develop)} in training.`
  return `${toValidate}${verdict}${trains ? toDevelop : ''}`
}

export const TOO_FEW = 'There are too few outcomes to score: any figure would be mostly chance, so none is shown.'
export const NOT_FOLLOWED =
  'Nobody is followed as far as the horizon, so only concordance can be measured. Choose a shorter one.'

export const DEATH_NOTES: Record<RunEvaluation['deathRole'], string> = {
  competing: 'Death before the outcome is a competing risk.',
  inHospital:
    'Only deaths in hospital are captured, so a patient who died elsewhere counts as alive, and the risk of death is too low.',
  notCaptured:
    'Deaths are not captured in this extract, so a patient who died counts as alive, and no risk of death can be given.',
  outcome: 'The outcome is death, so there is no competing risk.',
}

export function baselineNotes(facts: BaselineFacts | null): string[] {
  if (!facts)
    return ["The run's extract has been deleted, so the baselines and the patient table's other columns are gone."]
  const { codes, penalty, isDischarge, hasEarlierStays, icdShare, evaluatedIcdShare, isRefitted } = facts
  const terms = [
    'age',
    'sex',
    ...(icdShare > 0 ? ['the Charlson index'] : []),
    ...(isDischarge ? ['length of stay'] : []),
    ...(hasEarlierStays ? ['earlier admissions'] : []),
  ]
  const notes = [
    `The clinical baseline is a cause-specific Cox model on ${terms.slice(0, -1).join(', ')} and ${terms.at(-1)}.`,
    icdShare === 0 && 'The training patients have no ICD diagnoses, so the Charlson index cannot be worked out.',
    icdShare > 0 &&
      Math.min(icdShare, evaluatedIcdShare) < 0.5 &&
      'Most patients have no ICD diagnosis by their index day, so their Charlson index reads 0.',
    isDischarge &&
      !hasEarlierStays &&
      'No training patient has a stay before the index stay, so earlier admissions add nothing.',
    `The Cox model on codes has age, sex and ${counted(codes, 'code')}, with a ridge penalty of ${grouped(penalty)}${facts.isUntuned ? ', since validation patients had no outcome to choose one by' : ' chosen on validation patients'}.`,
    isRefitted && 'This run kept no baselines, so both were fitted again on its own split.',
  ]
  return notes.filter((note) => note !== false)
}

export function recalibrationNote({ recalibration }: Pick<RunEvaluation, 'recalibration'>): string {
  if (!recalibration) return 'The model was not recalibrated.'
  const applied = recalibration.flatMap((correction, cause) =>
    typeof correction === 'string'
      ? []
      : [
          `for ${cause === 0 ? 'the outcome' : 'death'}, the typical rate was multiplied by ${Math.exp(correction.shift).toFixed(2)} and the spread of log rates by ${correction.slope.toFixed(2)}`,
        ],
  )
  if (applied.length > 0)
    return `The model was recalibrated on validation patients: ${applied.join('; ')}. Every prediction includes this.`
  return recalibration[0] === 'tooFew'
    ? 'The model was not recalibrated: validation patients had too few outcomes to judge by.'
    : 'The model was not recalibrated: validation patients showed no need.'
}

export function scoringsNote({ scorings: { same, otherCohorts, otherSplits }, external }: RunEvaluation): string {
  const others = [
    otherCohorts > 0 &&
      `${grouped(otherCohorts)} more on other cohorts from ${external ? 'this extract' : 'the same held-out patients'}`,
    otherSplits > 0 &&
      `${grouped(otherSplits)} more on ${external ? 'test splits' : 'other splits or the whole'} of this extract`,
  ].filter(Boolean)
  const count = `${counted(same, 'run has', 'runs have')} been scored on these ${external ? '' : 'test '}patients, counting deleted runs`
  const caution =
    same + others.length > 1 ? ' Reporting the best of several overstates it: choose on validation patients.' : ''
  return `${[count, ...others].join('; ')}.${caution}`
}

export function externalNotes({ external }: RunEvaluation): string[] {
  if (!external) return []
  const { unseen, sharedIds } = external
  return [
    `The model has never seen ${percent(unseen.distinct)} of the distinct codes in these patients' histories, which make up ${percent(unseen.occurrences)} of the codes that it is given.`,
    ...(sharedIds > 0
      ? [
          'Some of these patients have the id of a training or validation patient. If they are the same people, this is no external validation.',
        ]
      : []),
  ]
}
