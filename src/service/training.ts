// From a study to queued runs.
import type { RunPlan } from '../shared/run.ts'
import { type StudyFile, parseStudy } from '../shared/study.ts'
import { type Sweep, sweptStudies } from '../shared/sweep.ts'
import type { NewRun } from '../store/catalogue.ts'
import type { Parts } from './parts.ts'

export class Training {
  private readonly parts: Parts

  constructor(parts: Parts) {
    this.parts = parts
  }

  async plan(file: StudyFile): Promise<RunPlan> {
    return (await this.prepare(file)).plan
  }

  /** Resolves once the run is queued. A study that cannot be trained is refused, and leaves no run. */
  async start(file: StudyFile, studyId: string | null = null): Promise<string> {
    return (await this.sweep(file, {}, studyId))[0]
  }

  /** Queues a run for each combination or, if any of them is refused, none. */
  async sweep(file: StudyFile, over: Sweep, studyId: string | null = null): Promise<string[]> {
    const runs: NewRun[] = []
    for (const { study, label } of sweptStudies(file, over)) {
      const run = await this.prepare(study)
      runs.push({ ...run, studyId, name: label ? `${run.study.name} (${label})` : run.study.name })
    }
    return runs.map((run) => this.parts.runs.start(run))
  }

  private async prepare(file: StudyFile): Promise<Omit<NewRun, 'studyId'>> {
    const study = parseStudy(file)
    const extract = this.parts.workspace.extractNamed(study.extract)
    const plan = await this.parts.reader('scans').call('planRun', { study, extract })
    return { study: { ...study, split: { ...study.split, testFrom: plan.testFrom } }, extractId: extract.id, plan }
  }
}
