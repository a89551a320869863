// A run's plan and provenance in words, the same in the window and the terminal.
import type { Run, RunPlan } from './run.ts'
import { counted } from './words.ts'

export function planNotes({
  testFrom,
  unusedPatients,
  pretrainingPatients,
  splits,
  reuse,
  warnings,
}: RunPlan): string[] {
  const isWider = pretrainingPatients && pretrainingPatients !== splits.train.patients
  return [
    testFrom && `The test period starts on ${testFrom}.`,
    unusedPatients && `The share leaves out ${counted(unusedPatients, 'training patient')}.`,
    isWider && `Pretraining reads ${counted(pretrainingPatients, 'training patient')} of the extract.`,
    !warnings.includes(reuse!) && reuse,
  ].filter((note) => typeof note === 'string')
}

/** An older run recorded only its engine. */
export function setupLines({ provenance, engine }: Run): string[] {
  if (!provenance) return engine ? [`TensorFlow ${engine.tensorflow} on the ${engine.device.toUpperCase()}`] : []
  return provenance.setups.map(
    ({ espalier, tensorflow, device, processor, system }) =>
      `Espalier ${espalier} with TensorFlow ${tensorflow} on the ${device.toUpperCase()} (${processor}, ${system})`,
  )
}
