// The study file's `split` section.
import { z } from 'zod'

export const split = z.strictObject({ by: z.enum(['patient']).default('patient') })

export const SPLIT_KEYS = { split: Object.keys(split.shape) }
