// From patients, each as of a day, to the arrays that the engine reads.
import { demographics } from '../../core/sequence/demographics.ts'
import type { Flattened } from '../../core/sequence/flatten.ts'
import { type SequenceSet, encodeSequences } from '../../core/sequence/sequence-set.ts'
import type { Vocabulary } from '../../core/sequence/vocabulary.ts'
import { flattenerFor } from './flattener.ts'
import type { StudyOnExtract, Subject } from './population.ts'

/** One at a time, since all of them at once would take many times the memory of the extract. */
export function* flattenedSubjects(
  request: StudyOnExtract,
  subjects: Iterable<Subject>,
): Generator<Flattened & { demographics: number[] }> {
  const flatten = flattenerFor(request)
  for (const { record, indexDay } of subjects)
    yield Object.assign(flatten(record, indexDay), { demographics: demographics(record, indexDay) })
}

export function encodeSubjects(
  request: StudyOnExtract,
  subjects: Iterable<Subject>,
  vocabulary: Vocabulary,
): SequenceSet {
  return encodeSequences(flattenedSubjects(request, subjects), vocabulary)
}
