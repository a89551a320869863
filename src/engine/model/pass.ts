import type { EncoderConfig } from '../../core/model-files.ts'
import type { Vocabulary } from '../../core/sequence/vocabulary.ts'
import type { Dropout } from '../graph/noise.ts'
import type { Graph, Initial } from '../graph/graph.ts'

/** One pass through the model. Passes on one graph share their parameters. */
export type Pass = {
  graph: Graph
  config: EncoderConfig
  dropout: Dropout
  /** Needed only where it has an ancestry. */
  vocabulary?: Vocabulary
  /** Whether the code table already holds its ancestors' parts, as it does in a model file. */
  isComposed?: boolean
}

export const NORMAL: Initial = { deviation: 0.02 }
