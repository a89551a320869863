import { auditRun } from '../audit.ts'
import { codeComparison, codeSurroundings, drawMap, listCodes } from '../code-space.ts'
import { readEmbeddings } from '../embeddings.ts'

export const auditReads = { auditRun, readEmbeddings, listCodes, codeSurroundings, codeComparison, drawMap }
