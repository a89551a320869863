// Everything that the window may ask for, and everything that it may be told.
import { z } from 'zod'
import type { EngineInfo } from './engine-calls.ts'
import type { Outcome } from './errors.ts'
import {
  type Dictionary,
  type Extract,
  type ImportOptions,
  type ImportProgress,
  type Inspection,
  importOptions,
} from './extract.ts'
import { type Mapping, mappingSchema } from './mapping.ts'
import type { CodeMatch, CohortPreview, PatientSequence, PatientView, SequenceSummary } from './previews.ts'
import type { PatientRisk, Run, RunListing, RunPlan } from './run.ts'
import type { StudyFile } from './study.ts'

const text = z.string().max(1000)
const none = z.null()
/** A study being edited may break the study file's rules; whatever uses it checks them. */
const draft = z.custom<StudyFile>((value) => z.looseObject({ extract: text }).safeParse(value).success)
const ofExtract = z.strictObject({ extract: text })
const ofRun = z.strictObject({ run: text })
const ofStudy = z.strictObject({ study: draft })

const patientQuery = z.strictObject({
  run: text,
  search: text,
  split: z.enum(['all', 'train', 'validation', 'test']),
  order: z.enum(['highest', 'lowest', 'id']),
  offset: z.int().min(0),
  limit: z.int().min(1).max(1000),
})
export type PatientQuery = z.output<typeof patientQuery>

/** Types are gone at run time, so the main process parses each call's arguments with these. */
export const CALL_ARGUMENTS = {
  'workspace.overview': none,
  'engine.describe': none,
  'import.choose': z.strictObject({ kind: z.enum(['folder', 'files']) }),
  'import.again': ofExtract,
  'import.inspect': z.strictObject({ selection: text }),
  'import.start': z.strictObject({ selection: text, name: text, options: importOptions }),
  'import.cancel': none,
  'mapping.open': none,
  'mapping.export': z.strictObject({ mapping: mappingSchema }),
  'extract.rename': z.strictObject({ extract: text, name: text }),
  'extract.delete': ofExtract,
  'ledger.export': ofExtract,
  'dictionary.add': none,
  'dictionary.delete': z.strictObject({ id: text }),
  'sample.start': none,
  'study.create': ofStudy,
  'study.save': z.strictObject({ id: text, study: draft }),
  'study.delete': z.strictObject({ id: text }),
  'study.export': ofStudy,
  'codes.search': z.strictObject({ extract: text, query: text }),
  'codes.describe': z.strictObject({ extract: text, patterns: z.array(text) }),
  'cohort.preview': ofStudy,
  'sequence.summary': ofStudy,
  'sequence.patient': z.strictObject({ study: draft, patient: text }),
  'run.plan': ofStudy,
  'run.start': z.strictObject({ id: text, study: draft }),
  'run.get': ofRun,
  'run.cancel': ofRun,
  'run.resume': ofRun,
  'run.delete': ofRun,
  'patients.page': patientQuery,
  'patients.get': z.strictObject({ run: text, patient: text }),
  'predictions.export': ofRun,
} satisfies Record<keyof Results, z.ZodType>

export type SavedStudy = { id: string; study: StudyFile; updatedAt: string }
export type Overview = {
  folder: string
  extracts: Extract[]
  dictionaries: Dictionary[]
  studies: SavedStudy[]
  runs: RunListing[]
}

/** Paths stay in the main process; the window holds only `id`. */
export type Selection = { id: string; description: string; name: string; options?: ImportOptions }

type Results = {
  'workspace.overview': Overview
  'engine.describe': EngineInfo & { advice: string }
  'import.choose': Selection | null
  'import.again': Selection
  'import.inspect': Inspection
  'import.start': Extract
  'mapping.open': Mapping | null
  'mapping.export': boolean
  'extract.rename': void
  'ledger.export': boolean
  'dictionary.add': void
  'dictionary.delete': void
  'import.cancel': void
  'extract.delete': void
  'sample.start': { studyId: string }
  'study.create': SavedStudy
  'study.save': void
  'study.delete': void
  /** Whether a file was written. */
  'study.export': boolean
  'codes.search': CodeMatch[]
  'codes.describe': CodeMatch[]
  'cohort.preview': CohortPreview
  'sequence.summary': SequenceSummary
  'sequence.patient': PatientSequence
  'run.plan': RunPlan
  'run.start': { run: string }
  'run.get': Run
  'run.cancel': void
  'run.resume': void
  'run.delete': void
  'patients.page': { total: number; patients: PatientRisk[] }
  'patients.get': PatientView
  'predictions.export': boolean
}

export type CallName = keyof Results
export type CallArguments<Name extends CallName> = z.output<(typeof CALL_ARGUMENTS)[Name]>
export type CallResult<Name extends CallName> = Results[Name]
export type Calls = { [Name in CallName]: (args: CallArguments<Name>) => Results[Name] | Promise<Results[Name]> }

export type Events = {
  'import.progress': ImportProgress
  'run.changed': { run: string }
}

/** What the preload script gives the window. */
export type Bridge = {
  call: <Name extends CallName>(name: Name, args: CallArguments<Name>) => Promise<Outcome<Results[Name]>>
  /** Only a file that the researcher really dropped has a path, so the window can make none up. */
  select: (dropped: File[]) => Promise<Outcome<Selection>>
  /** Returns a function that stops listening. */
  on: <Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void) => () => void
}
