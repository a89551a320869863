import type { z } from 'zod'

export const AUDIT_ARGUMENTS = {} satisfies Record<keyof AuditResults, z.ZodType>

export type AuditResults = {}
