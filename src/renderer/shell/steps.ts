export const STEPS = ['Import', 'Cohort', 'Sequence', 'Train', 'Patients', 'Evaluate', 'Audit'] as const
export type Step = (typeof STEPS)[number]

export type Navigation = { goTo: (step: Step) => void }
