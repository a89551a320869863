import { assessRun } from '../assessment.ts'
import { evaluateRun } from '../evaluation.ts'
import { prepareExternal } from '../external.ts'

export const evaluationReads = { assessRun, evaluateRun, prepareExternal }
