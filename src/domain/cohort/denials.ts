// Events that say that a patient does not have the thing: a result of 0, or an answer such as "no".
import type { CodeEntry, PatientRecord } from '../record/record.ts'
import { isNegativeAnswer } from '../record/result-codes.ts'
import type { Day } from '../base/days.ts'
import { type SetEntry, spelledOut } from '../study/code-set.ts'
import { keysOf } from './codes/code-sets.ts'
import { firstResultFrom } from './readings.ts'

/** Whether the record's events of this code on this day say no. */
export type Denial = (record: PatientRecord, day: Day, code: number) => boolean

function isOnlyZero({ results }: PatientRecord, day: Day, code: number): boolean {
  if (!results) return false
  let hasZero = false
  for (let result = firstResultFrom(results, day); result < results.length && results.day(result) === day; result++) {
    if (results.code(result) !== code) continue
    if (results.values[result] !== 0) return false
    hasZero = true
  }
  return hasZero
}

/** Undefined where no code of the set can say no. An answer that the set names in full is wanted for its own sake. */
export function denialIn(entries: SetEntry[], has: Uint8Array, codes: CodeEntry[]): Denial | undefined {
  const inSet: number[] = []
  for (let key = has.indexOf(1); key >= 0; key = has.indexOf(1, key + 1)) inSet.push(key)
  const words = new Set(inSet.filter((key) => isNegativeAnswer(codes[key])))
  const named = entries.filter((entry) => /=[^*?]+\*?$/.test(spelledOut(entry).code))
  for (const entry of named) for (const key of keysOf(entry, codes)) words.delete(key)
  if (words.size === 0 && !inSet.some((key) => codes[key].units)) return undefined
  return (record, day, code) => words.has(code) || isOnlyZero(record, day, code)
}

export function hasDenial(record: PatientRecord, has: Uint8Array, denies: Denial): boolean {
  const { events } = record
  for (let event = 0; event < events.length; event++)
    if (has[events.code(event)] && denies(record, events.day(event), events.code(event))) return true
  return false
}
