// The ways to divide patients for an evaluation: sex, age, and the further columns of the patient table.
import { compareText } from '../arrays.ts'
import type { Groups, Sex } from '../record.ts'

/** Each patient's value, and the order in which to show the values. */
export type Grouping = { title: string; values: string[]; order: string[] }
export type Described = { sex: Sex; age: number | null; groups?: Groups }

const UNKNOWN = 'Not recorded'
const SEXES = { F: 'Female', M: 'Male', '': UNKNOWN }
/** As in Table 1: between two different sets of bands lie slivers that a report could not hide. */
const AGES: [from: number, title: string][] = [
  [-Infinity, 'Under 18'],
  [18, '18 to 44'],
  [45, '45 to 64'],
  [65, '65 to 74'],
  [75, '75 to 84'],
  [85, '85 or more'],
]
/** It is kept to date MIMIC-IV's records, and is a random number for each patient. */
const NO_GROUP = 'anchor_year'

export function groupingOf(title: string, cells: (string | undefined)[]): Grouping {
  const values = cells.map((cell) => cell || UNKNOWN)
  const order = [...new Set(values)].toSorted(
    (a, b) => Number(a === UNKNOWN) - Number(b === UNKNOWN) || compareText(a, b),
  )
  return { title, values, order }
}

export function groupingsOf(patients: Described[], columns: string[]): Grouping[] {
  const ages = patients.map(({ age }) => (age === null ? UNKNOWN : AGES.findLast(([from]) => age >= from)![1]))
  return [
    groupingOf(
      'Sex',
      patients.map(({ sex }) => SEXES[sex]),
    ),
    { title: 'Age', values: ages, order: [...AGES.map(([, title]) => title), UNKNOWN] },
    ...columns
      .filter((column) => column !== NO_GROUP)
      .map((column) =>
        groupingOf(
          column,
          patients.map(({ groups }) => (groups && Object.hasOwn(groups, column) ? groups[column] : '')),
        ),
      ),
  ]
}
