import type { AddCommand } from './context.ts'

export function addEvaluationCommands(_command: AddCommand): void {}
