// The study file's `sequence` section.
import { z } from 'zod'
import { whole } from './numbers.ts'

export const sequence = z.strictObject({
  maxTokens: whole(2, 4096).default(128),
  longHistories: z.enum(['recent', 'sample']).default('recent'),
  minCodeCount: whole(1, 1e6).default(1),
})

export const SEQUENCE_KEYS = { sequence: Object.keys(sequence.shape) }
