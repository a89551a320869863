import type { z } from 'zod'
import type { EngineInfo } from '../engine-calls.ts'
import { none } from './arguments.ts'

export const ENGINE_ARGUMENTS = {
  'engine.describe': none,
} satisfies Record<keyof EngineResults, z.ZodType>

export type EngineResults = {
  'engine.describe': EngineInfo & { advice: string }
}
