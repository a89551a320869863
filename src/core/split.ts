import { hash32 } from './random.ts'

export const SPLITS = ['train', 'validation', 'test'] as const
export type Split = (typeof SPLITS)[number]

/** 70/10/20 from the seed and the id alone, so a patient keeps their side in every cohort and extract. */
export function splitOf(splitSeed: number, patientId: string): Split {
  const draw = hash32(`${splitSeed}:${patientId}`) / 2 ** 32
  return draw < 0.7 ? 'train' : draw < 0.8 ? 'validation' : 'test'
}

export const bySplit = <T>(make: (split: Split) => T): Record<Split, T> => ({
  train: make('train'),
  validation: make('validation'),
  test: make('test'),
})
