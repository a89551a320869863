// What the model will see of a whole cohort, from the very code that feeds it.
import { indices, sum } from '../../domain/base/arrays.ts'
import { randomStream, shuffled } from '../../domain/base/random.ts'
import { ancestorsIn } from '../../domain/features/ancestors.ts'
import { planBatches } from '../../domain/features/sequences/batches.ts'
import type { Outliner } from '../../domain/features/sequences/outline.ts'
import { lengthOf } from '../../domain/features/sequences/sequence-set.ts'
import { UNK, type Vocabulary, firstBorrowed, tokenLookup } from '../../domain/features/sequences/vocabulary.ts'
import { startsOf } from '../../domain/features/table/block.ts'
import { splitCode } from '../../domain/record/codes.ts'
import type { BatchLayout, BatchPreview, SequenceSummary } from '../../domain/results/previews.ts'
import { readModelCard } from '../../store/files/model-files.ts'
import { codeMapFor, outlinerFor } from '../extract/flattener.ts'
import { openExtract } from '../extract/open-extract.ts'
import type { StudyOnExtract } from '../extract/sources.ts'
import { vocabularyOn } from '../prepare/encoding.ts'
import { Population } from '../prepare/population.ts'
import { codesOf, reusedVocabulary, vocabularyOf } from '../prepare/vocabulary.ts'
import { refuseUnfitRules } from './cohorts.ts'

/** `pretrained` is the file of an encoder that the study reuses, with its vocabulary. */
export type Previewing = StudyOnExtract & { pretrained?: string }

const LENGTH_BARS = 16
const EXAMPLES = 9
const BATCHES_SHOWN = 6
const ROWS_SHOWN = 64

/** `codes` are the vocabulary without the scales that are new to it, which take longer to find. */
type Previewed = { population: Population; codes: Vocabulary; outliner: Outliner; vocabulary: () => Vocabulary }

/** Kept, so that looking at one patient after another reads the cohort only once. */
export function previewed({ study, extract, pretrained }: Previewing): Previewed {
  const request = { study, extract }
  refuseUnfitRules(request)
  return openExtract(extract).remembered('previewed', [study, pretrained], () => {
    const population = new Population(request)
    const codes = pretrained ? readModelCard(pretrained).vocabulary : codesOf(request, population)
    let whole: Vocabulary | undefined
    return {
      population,
      codes,
      outliner: outlinerFor(request, codes.scales && codes),
      vocabulary: () =>
        (whole ??= pretrained
          ? reusedVocabulary(request, population, pretrained)
          : vocabularyOf(request, population, codes)),
    }
  })
}

function lengthBars(sorted: number[], maxTokens: number): SequenceSummary['lengths'] {
  const top = Math.min(maxTokens, sorted.at(-1)!)
  const width = Math.ceil(top / LENGTH_BARS)
  const bars: SequenceSummary['lengths'] = indices(Math.ceil(top / width)).map((bar) => ({
    from: bar * width + 1,
    to: Math.min((bar + 1) * width, top),
    patients: 0,
  }))
  if (sorted.at(-1)! > top) bars.push({ from: top + 1, to: null, patients: 0 })
  for (const length of sorted) bars.at(length > top ? -1 : Math.floor((length - 1) / width))!.patients++
  return bars
}

function mappingOf(request: StudyOnExtract): SequenceSummary['mapping'] {
  const map = codeMapFor(request)
  if (!map) return undefined
  const systems = new Set(Object.keys(map.targets).map((code) => splitCode(code)[0]))
  const inScope = openExtract(request.extract).codes.filter(
    ({ code, patients }) => patients > 0 && systems.has(splitCode(code)[0]),
  )
  return { codes: inScope.length, mapped: inScope.filter(({ code }) => code in map.targets).length }
}

/** Of the codes of validation patients: the shares that have a token of their own, and that borrow an ancestor's. */
function coverageOf({ population, codes, outliner }: Previewed): Pick<SequenceSummary, 'coverage' | 'borrowed'> {
  const { request, splits } = population
  const idOf = tokenLookup(
    vocabularyOn(request, codes),
    codes.ancestry && ancestorsIn(openExtract(request.extract).codes),
  )
  const ids = outliner.names.map((): number | undefined => undefined)
  const counts = { own: 0, borrowed: 0, unknown: 0 }
  for (const { record, indexDay } of splits.validation) {
    for (const code of outliner.shown(record, indexDay).codes) {
      const id = (ids[code] ??= idOf(outliner.names[code]))
      counts[id === UNK ? 'unknown' : id < firstBorrowed(codes) ? 'own' : 'borrowed']++
    }
  }
  const all = sum(Object.values(counts))
  return all > 0 ? { coverage: counts.own / all, borrowed: counts.borrowed / all } : { coverage: null, borrowed: 0 }
}

export function summariseSequences(request: Previewing): SequenceSummary {
  const preview = previewed(request)
  const { subjects } = preview.population
  const { maxTokens } = request.study.sequence
  let trimmed = 0
  const lengths = subjects.map(({ record, indexDay }) => {
    const { length, isTrimmed } = preview.outliner.size(record, indexDay)
    if (isTrimmed) trimmed++
    return length
  })
  const byLength = indices(lengths.length).toSorted((a, b) => lengths[a] - lengths[b])
  const atShare = (share: number): number => byLength[Math.round(share * (subjects.length - 1))]
  return {
    ...(request.study.cohort?.everyIndex && { unit: 'index day' }),
    patients: subjects.length,
    medianTokens: lengths[atShare(0.5)],
    lengths: lengthBars(
      byLength.map((subject) => lengths[subject]),
      maxTokens,
    ),
    truncated: lengths.filter((length) => length > maxTokens).length,
    trimmed,
    empty: lengths.filter((length) => length === 1).length,
    vocabulary: preview.codes.codes.length,
    ...coverageOf(preview),
    mapping: mappingOf(request),
    examples: [...new Set(indices(EXAMPLES).map((place) => subjects[atShare(place / (EXAMPLES - 1))].record.id))],
  }
}

/** An epoch of the training patients as the trainer plans it, and batches of the same sizes filled at random. */
export function previewBatches(request: Previewing): BatchPreview {
  const { population, outliner } = previewed(request)
  const { train } = population.pretraining
  const patients = indices(train.length)
  const set = {
    offsets: Int32Array.from(startsOf(train.map(({ record, indexDay }) => outliner.shown(record, indexDay).length))),
  }
  const random = randomStream(request.study.seed, 'preview')
  const planned = planBatches(set, patients, request.study.training.batchSize, random)
  const anyOrder = shuffled(patients, random).values()
  const layoutOf = (batches: number[][]): BatchLayout => {
    const rows = batches.map((batch) => batch.map((patient) => lengthOf(set, patient)).toSorted((a, b) => b - a))
    const cells = sum(rows.map((lengths) => lengths.length * lengths[0]))
    const thinned = (lengths: number[]): number[] =>
      lengths.filter((_, row) => row % Math.ceil(lengths.length / ROWS_SHOWN) === 0)
    return {
      padding: cells > 0 ? 1 - set.offsets.at(-1)! / cells : 0,
      shown: rows.slice(0, BATCHES_SHOWN).map(thinned),
    }
  }
  return {
    batches: planned.length,
    sorted: layoutOf(planned),
    unsorted: layoutOf(planned.map((batch) => batch.map(() => anyOrder.next().value!))),
  }
}
