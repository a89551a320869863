import { z } from 'zod'
import type { SavedStudy } from '../calls.ts'
import type { CodeMatch, CohortPreview, PatientSequence, SequenceSummary } from '../previews.ts'
import { draft, ofStudy, text } from './arguments.ts'

export const DESIGN_ARGUMENTS = {
  'study.create': ofStudy,
  'study.save': z.strictObject({ id: text, study: draft }),
  'study.delete': z.strictObject({ id: text }),
  'study.export': ofStudy,
  'codes.search': z.strictObject({ extract: text, query: text }),
  'codes.describe': z.strictObject({ extract: text, patterns: z.array(text) }),
  'cohort.preview': ofStudy,
  'sequence.summary': ofStudy,
  'sequence.patient': z.strictObject({ study: draft, patient: text }),
  'export.svg': z.strictObject({ title: text, svg: z.string() }),
  'export.png': z.strictObject({ title: text, png: z.instanceof(Uint8Array) }),
  'export.csv': z.strictObject({ title: text, rows: z.array(z.array(z.union([z.string(), z.number(), z.null()]))) }),
} satisfies Record<keyof DesignResults, z.ZodType>

export type DesignResults = {
  'study.create': SavedStudy
  'study.save': void
  'study.delete': void
  'study.export': boolean
  'codes.search': CodeMatch[]
  'codes.describe': CodeMatch[]
  'cohort.preview': CohortPreview
  'sequence.summary': SequenceSummary
  'sequence.patient': PatientSequence
  'export.svg': boolean
  'export.png': boolean
  'export.csv': boolean
}
