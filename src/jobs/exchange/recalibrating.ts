// Fits an imported model's level and spread to half of an extract's patients, and notes who they were.
import { Refusal } from '../../domain/base/errors.ts'
import { hash32 } from '../../domain/base/random.ts'
import type { Update } from '../../domain/exchange/received.ts'
import { CAUSES } from '../../domain/models/intervals.ts'
import { FEWEST_EVENTS_TO_RECALIBRATE, fitCorrections } from '../../domain/models/recalibration.ts'
import type { CohortRow } from '../../domain/results/run.ts'
import { countOf, outcomesInWords, peopleWithOutcome } from '../../domain/survival/counted.ts'
import { seenOf, writeSeen } from '../../store/files/exposure.ts'
import type { ModelRates } from '../../store/files/model-files.ts'
import { runFilesIn } from '../../store/files/run-files.ts'
import { openExtract } from '../extract/open-extract.ts'
import type { ExtractSource } from '../extract/sources.ts'

type Job = {
  extract: ExtractSource
  members: Omit<CohortRow, 'split'>[]
  rates: ModelRates
  intervals: number[]
  folder: string
}

/** By the id alone, so that trying again cannot find a luckier half. */
const isInFirstHalf = (id: string): boolean => hash32(`recalibration:${id}`) < 2 ** 31

/** `folder` is the new model's. `extract` is as it was imported, since that is how its patients are recognised later. */
export function fitUpdate({ extract, members, rates, intervals, folder }: Job): Update['corrections'] {
  const places = [...members.keys()].filter((row) => isInFirstHalf(members[row].id))
  const rows = places.map((row) => members[row])
  const count = countOf(rows)
  if (peopleWithOutcome(count) < FEWEST_EVENTS_TO_RECALIBRATE) {
    throw new Refusal(
      `Recalibrating takes at least ${FEWEST_EVENTS_TO_RECALIBRATE} patients with the outcome in the half of the patients that is used for it, and "${extract.name}" has ${outcomesInWords(count)} there. Report the validation as it is, or use a larger extract.`,
    )
  }
  const ids = new Set(rows.map(({ id }) => id))
  const records = Iterator.from(openExtract(extract).records()).filter(({ id }) => ids.has(id))
  writeSeen(runFilesIn(folder).seen, seenOf(records.toArray()))

  const cells = CAUSES * intervals.length
  const corrections = Object.entries(rates).map(([name, all]) => {
    const own = new Float32Array(places.length * cells)
    places.forEach((row, at) => own.set(all.subarray(row * cells, (row + 1) * cells), at * cells))
    return [name, fitCorrections(rows, own, intervals)]
  })
  return Object.fromEntries(corrections)
}
