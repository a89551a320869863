// The whole audit of one model's code vectors.
import type { Audit, NeighbourQuality } from '../../shared/audit.ts'
import { indices, sum } from '../arrays.ts'
import { randomStream, shuffled } from '../random.ts'
import { compareGroups } from './cosines.ts'
import { icdChapter } from './families.ts'
import { frequencyGroups } from './groups.ts'
import { type Guesses, heldOutLoss, maskedPredictions } from './guesses.ts'
import { type CategoryOf, grade, neighbourhoods } from './neighbours.ts'
import { correlation } from './statistics.ts'
import { type Embeddings, lengthOfRow, seenInTraining, unitVectors } from './vectors.ts'
import { verdictOn } from './verdict.ts'

export type Grouping = { name: string; usedInTraining: boolean; categoryOf: CategoryOf }

export type AuditInputs = {
  embeddings: Embeddings
  debiased: boolean
  seed: number
  /** The training patients that the codes were counted on, if known. */
  population?: number
  guesses?: Guesses
  /** What the run itself recorded, which stands in where it kept no guesses. */
  pretraining: { loss: number | null; frequencyBaselineLoss: number | null }
  familyOf: CategoryOf
  groupings: Grouping[]
}

/** Multiplications to spend on finding neighbours: a few seconds' worth. */
const NEIGHBOUR_BUDGET = 3e9
const FEWEST_GRADED = 300

function neighbourQuality(
  { codes, patients, vectors: unit }: Embeddings,
  rareBelow: number,
  { seed, familyOf, groupings }: AuditInputs,
): NeighbourQuality {
  const rare = indices(codes.length).filter((row) => patients[row] < rareBelow)
  const most = Math.max(FEWEST_GRADED, Math.floor(NEIGHBOUR_BUDGET / unit.data.length))
  const found = neighbourhoods(unit, codes, shuffled(rare, randomStream(seed, 'graded')).slice(0, most))
  const rareShares = found.map(({ all }) => all.filter((row) => patients[row] < rareBelow).length / all.length)
  return {
    codes: found.length,
    rareCodes: rare.length,
    rare: { share: sum(rareShares) / found.length, chance: (rare.length - 1) / (codes.length - 1) },
    family: grade(found, codes, familyOf),
    chapter: grade(found, codes, icdChapter),
    groupings: groupings.flatMap(({ categoryOf, ...about }) => {
      const graded = grade(found, codes, categoryOf)
      return graded ? [{ ...about, ...graded }] : []
    }),
  }
}

const NO_GUESSES =
  'This run kept no guesses at masked codes, so it has no second figure and no loss on rare codes. ' +
  'A new run has them.'

export function auditEmbeddings(inputs: AuditInputs): Omit<Audit, 'run' | 'vectors'> {
  const { embeddings, debiased, seed, population, guesses, pretraining } = inputs
  const { codes, patients, vectors } = seenInTraining(embeddings)
  const { rows, rareBelow, notes } = frequencyGroups(patients, seed)
  const unit = unitVectors(vectors)
  const codesOf = (group: number[]): string[] => group.map((row) => codes[row])

  const measured = guesses
    ? heldOutLoss(guesses, embeddings, rareBelow)
    : { all: pretraining.loss, rare: null, masks: null, rareMasks: null, fingerprint: null }
  const findings = {
    debiased,
    ...compareGroups(unit, rows, seed),
    loss: { ...measured, frequencyBaseline: pretraining.frequencyBaselineLoss },
    neighbours: neighbourQuality({ codes, patients, vectors: unit }, rareBelow, inputs),
  }
  const predictions = guesses && population ? maskedPredictions(guesses, embeddings, population) : null
  if (!predictions) notes.push(guesses ? 'No guess at a masked code can be given a frequency.' : NO_GUESSES)
  return {
    verdict: verdictOn(findings),
    codes: codes.length,
    seed,
    rareBelow,
    groups: { comm: codesOf(rows.comm), rare: codesOf(rows.rare), rand: codesOf(rows.rand) },
    ...findings,
    predictions,
    lengthCorrelation: correlation(
      indices(codes.length).map((row) => lengthOfRow(vectors, row)),
      patients.map(Math.log),
    ),
    notes,
  }
}
