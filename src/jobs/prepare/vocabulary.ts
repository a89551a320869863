// The codes that a transformer has tokens for.
import { type Sample, dayOf, latestOfEach } from '../../domain/cohort/sample.ts'
import { ancestorsIn } from '../../domain/features/ancestors.ts'
import type { Outliner } from '../../domain/features/sequences/outline.ts'
import { extendedScales, fitScales } from '../../domain/features/sequences/scales.ts'
import { type Vocabulary, buildVocabulary, withAncestry } from '../../domain/features/sequences/vocabulary.ts'
import { readModelCard } from '../../store/files/model-files.ts'
import { hasValues, outlinerFor } from '../extract/flattener.ts'
import { openExtract } from '../extract/open-extract.ts'
import type { StudyOnExtract } from '../extract/sources.ts'
import { withKinds } from './code-kinds.ts'
import { laterStartsOf } from './later-starts.ts'
import { Population } from './population.ts'

/** The tokens that a patient's samples show, between them. */
function tokensOf({ shown }: Outliner, samples: Sample[]): { tokens: (string | number)[] } {
  const tokens: (string | number)[] = []
  for (const sample of samples) {
    const { codes, covariates } = shown(sample.record, dayOf(sample))
    for (const code of codes) tokens.push(code)
    for (const covariate of covariates) tokens.push(covariate)
  }
  return { tokens }
}

/** `training` has one sample for each patient. */
export function commonCodes(request: StudyOnExtract, training: Sample[]): Vocabulary {
  const outliner = outlinerFor(request)
  const patients = training.values().map((sample) => tokensOf(outliner, [sample]))
  return buildVocabulary(patients, request.study.sequence.minCodeCount, outliner.names)
}

function withScales(request: StudyOnExtract, vocabulary: Vocabulary, training: Sample[]): Vocabulary {
  if (!hasValues(request)) return vocabulary
  const { latest } = outlinerFor(request)
  const patients = training.values().map((sample) => ({ latest: latest(sample.record, dayOf(sample)) }))
  const own = fitScales(patients, request.study.sequence.minCodeCount)
  return { ...vocabulary, scales: extendedScales(vocabulary.scales ?? [], own) }
}

/** An encoder keeps its tokens and its scales, and gains a scale for each test and covariate that is new to it. */
export const reusedVocabulary = (request: StudyOnExtract, population: Population, path: string): Vocabulary =>
  withScales(request, readModelCard(path).vocabulary, latestOfEach(population.splits.train))

/** From training patients alone. Codes that only their later visits show come last, with no pretraining patient. */
export function codesOf(
  request: StudyOnExtract,
  population: Population,
  laterStarts = laterStartsOf(request, population),
): Vocabulary {
  const { sequence, model } = request.study
  const { train } = population.pretraining
  const { codes, patients } = commonCodes(request, train)

  const known = new Set(codes)
  const outliner = outlinerFor(request)
  const byPatient = Map.groupBy(laterStarts, ({ record }) => record)
    .values()
    .map((starts) => tokensOf(outliner, starts))
  const later = buildVocabulary(byPatient, sequence.minCodeCount, outliner.names).codes.filter(
    (code) => !known.has(code),
  )

  const tokens = {
    codes: [...codes, ...later],
    patients: [...patients, ...later.map(() => 0)],
    population: train.length,
  }
  return model.debias ? withAncestry(tokens, ancestorsIn(openExtract(request.extract).codes)) : tokens
}

/** Those codes, with their kinds and the scales of their values. */
export function vocabularyOf(
  request: StudyOnExtract,
  population: Population,
  codes = codesOf(request, population),
): Vocabulary {
  const { train } = population.pretraining
  return withScales(request, request.study.model.debias ? withKinds(request, codes, train) : codes, train)
}
