// Checks the card of a model that came from another computer.
import { z } from 'zod'
import { FIRST_CODE } from './sequence/vocabulary.ts'

const size = (most: number): z.ZodInt => z.int().min(1).max(most)

const encoder = z
  .looseObject({
    vocabularySize: size(10_000_000),
    width: size(8192),
    layers: size(96),
    heads: size(128),
    feedForward: size(32_768),
    maxPositions: size(65_536),
    maxVisits: size(65_536),
    embeddings: z.strictObject({ age: z.boolean(), visit: z.boolean(), position: z.boolean(), time: z.boolean() }),
  })
  .refine(({ width, heads }) => width % heads === 0, { path: ['heads'] })

const vocabulary = z
  .looseObject({ codes: z.array(z.string().min(1)).min(1), patients: z.array(z.int().min(0)) })
  .refine(({ codes, patients }) => patients.length === codes.length && new Set(codes).size === codes.length)

export const encoderCard = z
  .looseObject({ format: z.literal(1), architecture: z.enum(['flat', 'hierarchical']), encoder, vocabulary })
  .refine((card) => FIRST_CODE + card.vocabulary.codes.length <= card.encoder.vocabularySize, { path: ['vocabulary'] })
