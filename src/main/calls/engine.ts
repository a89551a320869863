import type { EngineResults } from '../../shared/calls/engine.ts'
import type { Answers } from './answers.ts'

export const engineCalls: Answers<EngineResults> = ({ service }) => ({
  'engine.describe': () => service.describeEngine(),
})
