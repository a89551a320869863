import type { EvaluationResults } from '../../shared/calls/evaluation.ts'
import type { Answers } from './answers.ts'

export const evaluationCalls: Answers<EvaluationResults> = () => ({})
