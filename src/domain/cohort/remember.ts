// How a rule asks that an answer be kept for the next count. findings.ts keeps them.
import type { Sample } from './sample.ts'

/** Makes `find` answer from memory. `about` names it, with all that it depends on beyond `findingsRestOn`. */
export type Remember = <Of extends Sample>(about: unknown, find: (sample: Of) => number) => (sample: Of) => number

export const forgetful: Remember = (_, find) => find
