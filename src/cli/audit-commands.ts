import type { AddCommand } from './context.ts'

export function addAuditCommands(_command: AddCommand): void {}
