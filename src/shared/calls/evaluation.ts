import type { z } from 'zod'

export const EVALUATION_ARGUMENTS = {} satisfies Record<keyof EvaluationResults, z.ZodType>

export type EvaluationResults = {}
