import { readPortableCard } from '../../../core/portable-model.ts'
import { compareRuns } from '../comparison.ts'
import { prepareRun } from '../inputs.ts'
import { copyCheckedModel, exportEncoder } from '../model-transfer.ts'
import { planRun } from '../planning.ts'
import { recordSeen } from '../reuse.ts'

export const trainingReads = {
  planRun,
  prepareRun,
  recordSeen,
  compareRuns,
  exportEncoder,
  readPortableCard,
  copyCheckedModel,
}
