// What every command starts from: the open workspace, a place to show progress, and study files.
import { readFileSync } from 'node:fs'
import { decoderFor } from '../core/import/text.ts'
import type { Programs } from '../service/remote.ts'
import { type Listener, Service } from '../service/service.ts'
import { defaultWorkspace } from '../service/workspace.ts'
import type { Events } from '../shared/calls.ts'
import { Refusal, errorCode } from '../shared/errors.ts'
import { describeProgress } from '../shared/progress.ts'
import { type Study, parseStudy } from '../shared/study.ts'
import { counted } from '../shared/words.ts'
import { ProgressDisplay } from './output.ts'

export type CommonOptions = { workspace?: string; json?: boolean }
export type Context = { service: Service; json: boolean; progress: ProgressDisplay }

export async function inWorkspace(
  programs: Programs,
  options: CommonOptions,
  work: (context: Context) => unknown,
): Promise<void> {
  using progress = new ProgressDisplay()
  const listeners: { [Name in keyof Events]: (event: Events[Name]) => void } = {
    'import.progress': ({ share, rows }) => progress.show('Importing', share, rows > 0 ? counted(rows, 'row') : ''),
    'run.changed'({ run }) {
      const { state, progress: latest } = service.runs.get(run)
      if (state !== 'running' || !latest) return
      const { stage, share, detail } = describeProgress(latest)
      progress.show(stage, share ?? 0, detail)
    },
  }
  const listener: Listener = (name, event) => listeners[name](event)
  await using service = new Service(options.workspace ?? defaultWorkspace(), programs, listener)
  await work({ service, json: options.json ?? false, progress })
}

/** `cancel` runs on Ctrl-C, for as long as `work` takes. */
export async function cancellable<T>(work: Promise<T>, cancel: () => unknown): Promise<T> {
  process.on('SIGINT', cancel)
  return work.finally(() => process.off('SIGINT', cancel))
}

export function readStudy(path: string): Study {
  let json: unknown
  try {
    const bytes = readFileSync(path)
    const decode = decoderFor(bytes)
    json = JSON.parse(decode(bytes) + decode())
  } catch (error) {
    if (!(error instanceof SyntaxError))
      throw new Refusal(`${path} cannot be read (${errorCode(error)}). Give the path of a study file.`)
    // The parser's own message may quote the file, which could be a patient table given by mistake.
    const place = /\((line \d+ column \d+)\)/.exec(error.message)?.[1]
    throw new Refusal(
      `${path}${place ? `, ${place}` : ''}: this is not valid JSON. Check its commas, straight quotes and brackets.`,
    )
  }
  return parseStudy(json, path)
}
