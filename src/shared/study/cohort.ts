// The study file's `cohort` section.
import { z } from 'zod'
import { patternProblem } from '../codes.ts'
import { whole } from './numbers.ts'

const MOST_DAYS = 36_525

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

export const cohort = z.strictObject({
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

/** The keys of each object, by its path, for the message about an unknown one. */
export const COHORT_KEYS = { cohort: Object.keys(cohort.shape), 'cohort.criteria[]': Object.keys(criterion.in.shape) }
