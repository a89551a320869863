import { Training } from '../../service/training.ts'
import type { TrainingResults } from '../../shared/calls/training.ts'
import type { Answers } from './answers.ts'

export const trainingCalls: Answers<TrainingResults> = ({ service }) => ({
  'run.plan': ({ study }) => service.planRun(study),
  'run.start': async ({ id, study }) => ({ run: await service.startRun(study, id) }),
  'run.sweep': async ({ id, study, over }) => ({
    runs: await new Training(service.models.parts).sweep(study, over, id),
  }),
  'run.get': ({ run }) => service.runs.get(run),
  'run.cancel': ({ run }) => service.runs.cancel(run),
  'run.resume': ({ run }) => service.runs.resume(run),
  'run.delete': ({ run }) => service.runs.delete(run),
})
