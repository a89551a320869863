import { patientPage, patientView } from '../predictions.ts'

export const patientsReads = { patientPage, patientView }
