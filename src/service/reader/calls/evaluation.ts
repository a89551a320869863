import { evaluateRun } from '../evaluation.ts'
import { prepareExternal } from '../external.ts'

export const evaluationReads = { evaluateRun, prepareExternal }
