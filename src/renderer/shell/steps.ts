export const STEPS = ['Import', 'Cohort', 'Sequence', 'Train', 'Patients'] as const
export type Step = (typeof STEPS)[number]

export type Navigation = { goTo: (step: Step) => void }
