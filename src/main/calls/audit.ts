import type { AuditResults } from '../../shared/calls/audit.ts'
import type { Answers } from './answers.ts'

export const auditCalls: Answers<AuditResults> = () => ({})
