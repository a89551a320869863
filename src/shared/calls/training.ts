import { z } from 'zod'
import type { Run, RunPlan } from '../run.ts'
import { sweep } from '../sweep.ts'
import { draft, ofRun, ofStudy, text } from './arguments.ts'

export const TRAINING_ARGUMENTS = {
  'run.plan': ofStudy,
  'run.start': z.strictObject({ id: text, study: draft }),
  'run.sweep': z.strictObject({ id: text, study: draft, over: sweep }),
  'run.get': ofRun,
  'run.cancel': ofRun,
  'run.resume': ofRun,
  'run.delete': ofRun,
} satisfies Record<keyof TrainingResults, z.ZodType>

export type TrainingResults = {
  'run.plan': RunPlan
  'run.start': { run: string }
  'run.sweep': { runs: string[] }
  'run.get': Run
  'run.cancel': void
  'run.resume': void
  'run.delete': void
}
