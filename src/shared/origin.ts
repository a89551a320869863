// Where a pretrained encoder came from. It travels in an exported model, so it names no patient.
import { z } from 'zod'
import { PRESET_NAMES } from './presets.ts'
import type { Study } from './study.ts'

const digest = z.string().regex(/^[\da-f]{8,128}$/)

export const origin = z.object({
  /** Of the extract that it was pretrained on. */
  fingerprint: digest,
  splitBy: z.enum(['patient', 'calendar']),
  splitSeed: z.int().min(0),
  validationShare: z.number().gt(0).lt(1),
  /** Of the cohort's rules and the split: two studies of one extract that share it have the same test patients. */
  design: digest,
  /** Who it was pretrained on. */
  patients: z.int().min(0),
  preset: z.enum(PRESET_NAMES),
  /** The sequence options that decide what a token is, each as JSON. */
  tokens: z.record(z.string(), z.string()),
})
export type Origin = z.output<typeof origin>

export const tokenOptions = ({ kinds, codeMap, rollUp, separators }: Study['sequence']): Origin['tokens'] =>
  Object.fromEntries(
    Object.entries({ kinds, codeMap, rollUp, separators }).map(([key, value]) => [key, JSON.stringify(value || null)]),
  )

/** An encoder on the disk. Only a run of this workspace has `seen`, the file of whom it saw, and `extractName`. */
export type Encoder = { name: string; path: string; origin: Origin; seen?: string; extractName?: string }

/** An encoder that `model.pretrained` can name. */
export type ModelListing = {
  /** A run's id, or the name of an imported model. */
  name: string
  kind: 'run' | 'imported'
  /** The run's name, or when the model was imported. */
  about: string
  architecture: Study['model']['architecture']
  origin: Origin
}
