import { auditRun } from '../audit.ts'
import { readEmbeddings } from '../embeddings.ts'

export const auditReads = { auditRun, readEmbeddings }
