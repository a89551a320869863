// A finished run's evidence: its evaluation at any horizon, on its test patients or on another extract.
import { Refusal } from '../shared/errors.ts'
import type { RunEvaluation } from '../shared/evaluation.ts'
import type { Run } from '../shared/run.ts'
import { addExternalScoring, countScorings } from '../store/scorings.ts'
import { type Applied, applyRun } from './external.ts'
import type { Parts } from './parts.ts'
import type { Assessed, AssessmentJob } from './reader/assessment.ts'
import { intervalsOf } from './tables.ts'
import type { ExtractSource } from './workspace.ts'

/** By default the study's horizon, and the run's own test patients. */
export type EvaluationChoice = { horizon?: number; extract?: string }

/** What a reader needs, and what makes its answer a whole evaluation. */
export type Prepared = { job: AssessmentJob; finish: (assessed: Assessed) => RunEvaluation }

function deathRoleOf({ study }: Run, { summary }: ExtractSource): RunEvaluation['deathRole'] {
  if (study.cohort!.outcome === 'death') return 'outcome'
  return ({ none: 'notCaptured', inHospital: 'inHospital', anywhere: 'competing' } as const)[summary.deathsCaptured]
}

export class Evaluations {
  private readonly parts: Parts
  /** So that another horizon, or the report, needs no second pass of the model. */
  private latest?: { key: string; applied: Promise<Applied> }

  constructor(parts: Parts) {
    this.parts = parts
  }

  async evaluate(id: string, choice: EvaluationChoice = {}): Promise<RunEvaluation> {
    const { job, finish } = await this.prepare(this.parts.runs.get(id), choice)
    return finish(await this.parts.reader('scans').call('assessRun', job))
  }

  private async prepare(run: Run, choice: EvaluationChoice): Promise<Prepared> {
    const { workspace } = this.parts
    const longest = intervalsOf(run).at(-1)!
    const { horizon = longest } = choice
    if (horizon > longest)
      throw new Refusal(
        `${run.id} predicts no further than day ${longest}. Choose a horizon from 1 to ${longest} days.`,
      )
    const own = workspace.extractWithId(run.extractId)
    const extract = choice.extract === undefined ? own : workspace.extractNamed(choice.extract)
    const applied = extract.id === own.id ? undefined : await this.applied(run, own, extract)
    const { study } = run
    return {
      job: {
        study,
        extract: own,
        files: workspace.runFiles(run.id),
        horizon,
        other: applied && { extract, rates: applied.rates },
      },
      finish(assessed) {
        if (applied) addExternalScoring(workspace.catalogue, run.id, { study, extract })
        return {
          run: run.id,
          extract: extract.name,
          external: applied ? { unseen: applied.unseen, sharedIds: applied.sharedIds } : null,
          deathRole: deathRoleOf(run, extract),
          ...assessed,
          scorings: countScorings(workspace.catalogue, { study, extract, external: applied !== undefined }),
          warnings: applied?.warnings ?? run.plan.warnings,
        }
      },
    }
  }

  private applied(run: Run, own: ExtractSource, extract: ExtractSource): Promise<Applied> {
    if (extract.summary.fingerprint === own.summary.fingerprint) {
      throw new Refusal(
        `"${extract.name}" holds the very records that ${run.id} was trained on, so it cannot validate it. Choose another extract, or none.`,
      )
    }
    const { workspace, programs, signal } = this.parts
    const key = `${run.id} ${extract.id}`
    if (this.latest?.key !== key) {
      const applied = applyRun(workspace, programs, { run, extract, signal })
      applied.catch(() => this.latest?.applied === applied && (this.latest = undefined))
      this.latest = { key, applied }
    }
    return this.latest.applied
  }
}
