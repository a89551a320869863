// What the window shows of one patient's prediction.
import type { CurvePoint } from '../core/survival/intervals.ts'
import type { VisitView } from './previews.ts'
import type { PatientRisk } from './run.ts'

/** `visits` is null once the run's extract has been deleted. */
export type PatientView = PatientRisk & { curve: CurvePoint[]; visits: VisitView[] | null }
