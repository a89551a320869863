// The study file: every choice that decides a result, and no patient's data.
import { z } from 'zod'
import { patternProblem } from './codes.ts'
import { Refusal } from './errors.ts'
import { PRESETS, PRESET_NAMES, type PresetName } from './presets.ts'

const STUDY_VERSION = 1
const MOST_DAYS = 36_525

function whole(min: number, max: number): z.ZodInt {
  const error = `must be a whole number from ${min.toLocaleString('en-US')} to ${max.toLocaleString('en-US')}`
  return z.int({ error }).min(min, { error }).max(max, { error })
}

const pattern = z.string({ error: 'must be a code pattern in quotes' }).superRefine((text, context) => {
  const message = patternProblem(text)
  if (message) context.addIssue({ code: 'custom', message })
})

const LIST_OF_CODES = 'a list of code patterns, such as ["ICD10CM:E11*"]'
const patterns = z.array(pattern, { error: `must be ${LIST_OF_CODES}` }).min(1, { error: 'needs at least one code' })

function range(end: z.ZodInt): z.ZodTuple<[z.ZodNullable<z.ZodInt>, z.ZodNullable<z.ZodInt>], null> {
  return z
    .tuple([end.nullable(), end.nullable()], { error: 'must be [from, to], with null for an open end' })
    .refine(([from, to]) => from === null || to === null || from <= to, { error: 'must not end before it starts' })
}

const criterion = z
  .strictObject({
    name: z.string().optional(),
    codes: patterns,
    window: range(whole(-2 * MOST_DAYS, 2 * MOST_DAYS))
      .refine(([, to]) => to !== null && to <= 0, {
        error: 'reaches past the index day, which selects patients on their future; end it at 0 or earlier',
      })
      .default([null, 0]),
    min: whole(0, 1e6).optional(),
    max: whole(0, 1e6).nullish(),
  })
  .transform((given) => ({ ...given, min: given.min ?? (given.max === undefined || given.max === null ? 1 : 0) }))
  .refine(({ min, max }) => min <= (max ?? Infinity), { error: 'must not be below the minimum', path: ['max'] })

const observationEnd = z.union(
  [
    z.strictObject({ date: z.iso.date({ error: 'must be a date, as YYYY-MM-DD' }) }),
    z.strictObject({ daysAfterLastEvent: whole(0, MOST_DAYS) }),
  ],
  { error: 'must be {"date": "YYYY-MM-DD"} or {"daysAfterLastEvent": N}' },
)

const cohort = z.strictObject({
  index: z.union([patterns, z.literal('discharge')], { error: `must be "discharge" or ${LIST_OF_CODES}` }),
  age: range(whole(0, 1000)).default([null, null]),
  priorObservationDays: whole(0, MOST_DAYS).default(0),
  criteria: z.array(criterion).default([]),
  outcome: z.union([patterns, z.enum(['admission', 'death'])], {
    error: `must be "admission", "death" or ${LIST_OF_CODES}`,
  }),
  horizonDays: whole(1, MOST_DAYS),
  observationEnd: observationEnd.nullish(),
})

const sequence = z.strictObject({
  maxTokens: whole(2, 4096).default(128),
  longHistories: z.enum(['recent', 'sample']).default('recent'),
  minCodeCount: whole(1, 1e6).default(1),
})

const model = z.strictObject({
  architecture: z.enum(['flat', 'hierarchical']).default('flat'),
  preset: z.enum(PRESET_NAMES).default('tiny'),
  debias: z.boolean().default(false),
})

const RATE = { error: 'must be a number above 0 and at most 1' }
const rate = z.number(RATE).gt(0, RATE).max(1, RATE).optional()

const training = z.strictObject({
  pretrainEpochs: whole(0, 10_000).optional(),
  hazardEpochs: whole(1, 10_000).default(10),
  patience: whole(1, 10_000).default(3),
  batchSize: whole(1, 4096).default(64),
  learningRate: rate,
  hazardLearningRate: rate,
})

const seed = whole(0, Number.MAX_SAFE_INTEGER).default(1)

const sections = {
  version: z.literal(STUDY_VERSION, { error: `must be ${STUDY_VERSION}; a later version needs a newer Espalier` }),
  name: z.string().default('Untitled study'),
  extract: z.string({ error: 'must name an imported extract' }).min(1, { error: 'must name an imported extract' }),
  cohort: cohort.optional(),
  sequence: sequence.prefault({}),
  model: model.prefault({}),
  training: training.prefault({}),
  splitSeed: seed,
  seed,
}

const studySchema = z.strictObject(sections).transform((study) => {
  const preset = PRESETS[study.model.preset]
  const {
    pretrainEpochs = preset.pretrainEpochs,
    learningRate = preset.learningRate,
    hazardLearningRate = preset.hazardLearningRate,
  } = study.training
  return { ...study, training: { ...study.training, pretrainEpochs, learningRate, hazardLearningRate } }
})

/** A study as written, with any default left out. */
export type StudyFile = z.input<typeof studySchema>
/** A study with every default filled in. */
export type Study = z.output<typeof studySchema>
export type CohortRules = NonNullable<Study['cohort']>
export type SequenceOptions = Study['sequence']

/** `path` is as a person would write it: `cohort.criteria[0].window`. */
export type StudyProblem = { path: string; message: string }

const KNOWN_KEYS: Record<string, string[]> = {
  '': Object.keys(sections),
  cohort: Object.keys(cohort.shape),
  'cohort.criteria[]': Object.keys(criterion.in.shape),
  sequence: Object.keys(sequence.shape),
  model: Object.keys(model.shape),
  training: Object.keys(training.shape),
}

function explain(issue: z.core.$ZodIssue): StudyProblem[] {
  const path = z.core.toDotPath(issue.path)
  if (issue.code === 'unrecognized_keys') {
    const known = KNOWN_KEYS[path.replace(/\d+/g, '')]
    const message = `is not a study key; remove it${known ? `, or use one of: ${known.join(', ')}` : ''}`
    return issue.keys.map((key) => ({ path: path ? `${path}.${key}` : key, message }))
  }
  if (issue.input === undefined) return [{ path, message: 'is missing; add it' }]
  return [{ path, message: issue.message.replace(/^Invalid (input|option): expected/, 'must be') }]
}

export function checkStudy(input: unknown): { study?: Study; problems: StudyProblem[] } {
  const result = studySchema.safeParse(input, { reportInput: true })
  return result.success ? { study: result.data, problems: [] } : { problems: result.error.issues.flatMap(explain) }
}

export function parseStudy(input: unknown, source = 'The study'): Study {
  const { study, problems } = checkStudy(input)
  if (study) return study
  const lines = problems.map(({ path, message }) => `  ${path || 'The study'} ${message}.`)
  throw new Refusal(`${source} cannot be used:\n${lines.join('\n')}`)
}

/** What a study with this preset gets where it says nothing. */
export const defaultsFor = (preset?: PresetName): Study =>
  parseStudy({ version: STUDY_VERSION, extract: '-', model: { preset } })
