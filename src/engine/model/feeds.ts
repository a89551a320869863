// Turns a padded batch into the model's inputs. Padding is masked here, in all three places where it could count:
// attention (`paddingBias`), pooling and the loss (neither is given a padded position).
import type { EncoderConfig } from '../../core/model-files.ts'
import { type Batch, collate } from '../../core/sequence/batches.ts'
import { DEMOGRAPHIC_COUNT } from '../../core/sequence/demographics.ts'
import { type MaskedBatch, NO_LABEL } from '../../core/sequence/masking.ts'
import { type SequenceSet, TOKEN_FIELDS } from '../../core/sequence/sequence-set.ts'
import type { FollowUp } from '../../core/survival/follow-up.ts'
import { CAUSES, eventCell, exposure } from '../../core/survival/intervals.ts'
import type { HostTensor, HostTensors } from '../../core/tensor-file.ts'

/** Low enough that softmax gives exactly 0. */
const IGNORED = -1e9

const vector = (data: Int32Array): HostTensor => ({ shape: [data.length], data })

/** Places in the [B, L] rectangle. */
export function cellsWhere({ mask }: Batch, test: (cell: number) => boolean = () => true): Int32Array {
  const cells: number[] = []
  for (let cell = 0; cell < mask.length; cell++) if (mask[cell] && test(cell)) cells.push(cell)
  return Int32Array.from(cells)
}

/** A wrong visit id would silently pool one patient's tokens into another's visit, and a GPU checks no index. */
function checkVisitIds({ visitIds, length }: Batch, real: Int32Array, maxVisits: number): void {
  let [row, latest] = [-1, 0]
  for (const cell of real) {
    if (Math.floor(cell / length) !== row) [row, latest] = [Math.floor(cell / length), 0]
    const id = visitIds[cell]
    if (id < 0 || id >= maxVisits) throw new Error(`A visit id is outside 0 to ${maxVisits - 1}.`)
    if (id > 0 && id < latest) throw new Error('Visit ids are out of order.')
    latest = Math.max(latest, id)
  }
}

/** `wanted` names the cells whose last-layer states are computed. */
export function encoderFeeds(batch: Batch, { heads, maxVisits }: EncoderConfig, wanted: Int32Array): HostTensors {
  const { size, length } = batch
  const real = cellsWhere(batch)
  checkVisitIds(batch, real, maxVisits)

  /** Where each cell's heads lie in [B, H, L]. */
  const headRows = (cells: Int32Array): HostTensor => {
    const data = new Int32Array(cells.length * heads)
    cells.forEach((cell, at) => {
      const first = Math.floor(cell / length) * heads * length + (cell % length)
      for (let head = 0; head < heads; head++) data[at * heads + head] = first + head * length
    })
    return { shape: [cells.length, heads], data }
  }
  const collect = headRows(real)
  // Padding points at the first packed row. It is never read as a key, and never collected as a query.
  const spread = new Int32Array(size * heads * length)
  collect.data.forEach((spreadRow, packedRow) => (spread[spreadRow] = packedRow))
  const packedAt = new Int32Array(size * length)
  real.forEach((cell, at) => (packedAt[cell] = at))

  return {
    ...Object.fromEntries(TOKEN_FIELDS.map((field) => [field, vector(real.map((cell) => batch[field][cell]))])),
    positions: vector(real.map((cell) => cell % length)),
    spread: { shape: [size, heads, length], data: spread },
    paddingBias: {
      shape: [size, 1, 1, length],
      data: new Float32Array(batch.mask).map((kept) => (kept ? 0 : IGNORED)),
    },
    collect,
    collectWanted: headRows(wanted),
    wanted: vector(wanted.map((cell) => packedAt[cell])),
  }
}

export function maskedCodeFeeds(batch: MaskedBatch, config: EncoderConfig): HostTensors {
  const labelled = cellsWhere(batch, (cell) => batch.labels[cell] !== NO_LABEL)
  return { ...encoderFeeds(batch, config, labelled), labels: vector(labelled.map((cell) => batch.labels[cell])) }
}

export function visitFeeds(batch: Batch, config: EncoderConfig): HostTensors {
  const { size, length, visitIds } = batch
  const codes = cellsWhere(batch, (cell) => visitIds[cell] > 0)
  const slotCount = 1 + codes.reduce((most, cell) => Math.max(most, visitIds[cell]), 0)
  const slots = codes.map((cell) => Math.floor(cell / length) * slotCount + visitIds[cell])

  const counts = new Float32Array(size * slotCount)
  const latest = Int32Array.from({ length: size }, (_, patient) => patient * slotCount)
  const visitCounts = new Int32Array(size)
  for (const slot of slots) {
    const patient = Math.floor(slot / slotCount)
    if (counts[slot]++ === 0) visitCounts[patient]++
    latest[patient] = slot
  }
  const shares = counts.map((count, slot) => (count > 0 ? visitCounts[Math.floor(slot / slotCount)] ** -0.5 : 0))
  return {
    ...encoderFeeds(batch, config, codes),
    visitSlots: vector(slots),
    visitTokenCounts: { shape: [size, slotCount, 1], data: counts },
    visitShares: { shape: [size, 1, slotCount], data: shares },
    latestSlots: vector(latest),
  }
}

export function patientFeeds(
  set: SequenceSet,
  patients: number[],
  config: EncoderConfig,
  batch = collate(set, patients),
): HostTensors {
  const data = new Float32Array(patients.length * DEMOGRAPHIC_COUNT)
  patients.forEach((patient, row) => {
    data.set(
      set.demographics.subarray(patient * DEMOGRAPHIC_COUNT, (patient + 1) * DEMOGRAPHIC_COUNT),
      row * DEMOGRAPHIC_COUNT,
    )
  })
  return { ...visitFeeds(batch, config), demographics: { shape: [patients.length, DEMOGRAPHIC_COUNT], data } }
}

export function followUpFeeds(rows: FollowUp[], intervals: number[]): HostTensors {
  const cells = intervals.length * CAUSES
  const events = new Float32Array(rows.length * cells)
  rows.forEach((row, at) => {
    if (row.status !== 0) events[at * cells + eventCell(row, intervals)] = 1
  })
  const days = Float32Array.from(rows.flatMap((row) => exposure(row, intervals)))
  return {
    exposure: { shape: [rows.length, intervals.length, 1], data: days },
    events: { shape: [rows.length, intervals.length, CAUSES], data: events },
  }
}
