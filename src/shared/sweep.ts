// One study, run for every combination of some seeds, presets and shares of the training patients.
import { z } from 'zod'
import { Refusal } from './errors.ts'
import { PRESET_NAMES } from './presets.ts'
import type { StudyFile } from './study.ts'

const MOST_RUNS = 100

/** The study's own check judges the numbers. A list that is left out or empty keeps the study's value. */
export const sweep = z.strictObject({
  seeds: z.array(z.number()).optional(),
  presets: z.array(z.enum(PRESET_NAMES)).optional(),
  shares: z.array(z.number()).optional(),
})
export type Sweep = z.output<typeof sweep>

const valuesOf = <T>(list: T[] = []): (T | undefined)[] => (list.length > 0 ? [...new Set(list)] : [undefined])

const sweepSize = ({ seeds, presets, shares }: Sweep): number =>
  valuesOf(seeds).length * valuesOf(presets).length * valuesOf(shares).length

/** Seeds vary last, so that a sweep that is stopped early still has one run of each kind. */
export function sweptStudies(study: StudyFile, over: Sweep): { study: StudyFile; label: string }[] {
  if (sweepSize(over) > MOST_RUNS)
    throw new Refusal(`That sweep has ${sweepSize(over)} runs, and the most is ${MOST_RUNS}. Shorten its lists.`)
  if (study.model?.pretrained && over.presets?.length)
    throw new Refusal('A reused encoder has its own size. Sweep over seeds or shares, or remove model.pretrained.')
  return valuesOf(over.seeds).flatMap((seed) =>
    valuesOf(over.presets).flatMap((preset) =>
      valuesOf(over.shares).map((share) => ({
        study: {
          ...study,
          seed: seed ?? study.seed,
          model: { ...study.model, preset: preset ?? study.model?.preset },
          training: { ...study.training, share: share ?? study.training?.share },
        },
        label: [preset, share && `${Number((100 * share).toPrecision(6))}%`, seed !== undefined && `seed ${seed}`]
          .filter(Boolean)
          .join(', '),
      })),
    ),
  )
}
