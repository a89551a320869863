import { prepareRun } from '../inputs.ts'
import { planRun } from '../planning.ts'

export const trainingReads = { planRun, prepareRun }
