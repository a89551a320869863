// A stored model's code vectors, and what its extract knows about the codes.
import { icdCategory } from '../../core/audit/families.ts'
import type { CategoryOf } from '../../core/audit/neighbours.ts'
import { type Embeddings, detrended } from '../../core/audit/vectors.ts'
import type { ModelCard } from '../../core/model-files.ts'
import { FIRST_CODE } from '../../core/sequence/vocabulary.ts'
import { readTensorFile } from '../../core/tensor-file.ts'
import type { ExtractSource } from '../workspace.ts'
import { openExtract } from './open-extract.ts'

const TABLE = 'bert.embeddings.word_embeddings.weight'

export type VectorSource = { model: string; detrended: boolean }

export function readEmbeddings(source: VectorSource): Embeddings {
  const { tensors, details } = readTensorFile<ModelCard>(source.model, (name) => name === TABLE)
  const { codes, patients } = details.vocabulary
  const width = tensors[TABLE].shape[1]
  const data = tensors[TABLE].data.subarray(FIRST_CODE * width, (FIRST_CODE + codes.length) * width) as Float32Array
  const embeddings = { codes, patients, vectors: { count: codes.length, width, data } }
  return source.detrended ? detrended(embeddings) : embeddings
}

/** A family is an ICD category, or an OMOP concept's nearest ancestor. A deleted extract takes the latter with it. */
export type CodeFacts = { titleOf: (code: string) => string; familyOf: CategoryOf }

export function codeFacts(extract: ExtractSource): CodeFacts {
  const codes = extract.state === 'deleted' ? [] : openExtract(extract).codes
  const entries = new Map(codes.map((entry) => [entry.code, entry]))
  return {
    titleOf: (code) => entries.get(code)?.title ?? '',
    familyOf: (code) => icdCategory(code) ?? codes[entries.get(code)?.ancestors?.[0] ?? -1]?.code,
  }
}
