import type { AddCommand } from './context.ts'

export function addPatientCommands(_command: AddCommand): void {}
