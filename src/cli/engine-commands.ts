// What the engine runs on, and how fast.
import type { AddCommand, Context } from './context.ts'
import { print } from './output.ts'

async function doctorCommand({ service, json }: Context): Promise<void> {
  const found = await service.describeEngine()
  print(json, found, [
    `Backend: ${found.backend}`,
    `TensorFlow: ${found.tensorflow}`,
    `Device: ${found.device}`,
    found.advice,
  ])
}

export function addEngineCommands(command: AddCommand): void {
  command('doctor', 'show the backend and the device, and what a GPU would need', doctorCommand)
}
