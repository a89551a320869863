// Where events are few, validation patients alone choose a setting mostly by chance. Folds of the training patients then help them.
import { indices } from '../base/arrays.ts'
import { peopleWith } from '../survival/counted.ts'
import type { FollowUp, Status } from '../survival/follow-up.ts'

const INNER_FOLDS = 4
/** From so many training patients with the event on, validation patients have enough, and folds would only cost time. */
const PLENTY = 2000

/** Places among the training rows. A patient's rows are all on one side. */
export type InnerFold = { fitted: number[]; heldOut: number[] }

/** None where the events are plenty. */
export function innerFolds(train: readonly FollowUp[], cause: Status): InnerFold[] {
  if (peopleWith(train, cause) >= PLENTY) return []
  const persons = train.map(({ person }, row) => person ?? row)
  const foldOf = new Map([...new Set(persons)].map((person, place) => [person, place % INNER_FOLDS]))
  const rows = indices(train.length)
  return indices(INNER_FOLDS).map((fold) => ({
    fitted: rows.filter((row) => foldOf.get(persons[row]) !== fold),
    heldOut: rows.filter((row) => foldOf.get(persons[row]) === fold),
  }))
}

/** Who chose a setting, as in "chosen on …". */
export const tunedOn = (hadFolds: boolean | undefined): string =>
  hadFolds
    ? `validation patients together with ${INNER_FOLDS}-fold cross-validation among training patients`
    : 'validation patients'
