import { removalInputs, trajectoryInputs } from '../patient-inputs.ts'
import { patientPage, patientView, storedCurve } from '../predictions.ts'

export const patientsReads = { patientPage, patientView, storedCurve, trajectoryInputs, removalInputs }
