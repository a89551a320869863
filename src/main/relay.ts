// Answers the window's calls from the service.
import { isAbsolute } from 'node:path'
import { type BrowserWindow, type IpcMainInvokeEvent, ipcMain } from 'electron'
import { z } from 'zod'
import { csvChunks, spreadsheetLine } from '../core/csv.ts'
import { jsonText, readMapping } from '../service/json-files.ts'
import type { Service } from '../service/service.ts'
import { CALL_ARGUMENTS, type CallName, type Calls } from '../shared/calls.ts'
import { Refusal, attempt } from '../shared/errors.ts'
import { parseStudy } from '../shared/study.ts'
import { Dialogs } from './dialogs.ts'
import { isOurs } from './offline.ts'

function callsOf(service: Service, dialogs: Dialogs): Calls {
  return {
    'workspace.overview': () => service.overview(),
    'engine.describe': () => service.describeEngine(),

    async 'import.choose'({ kind }) {
      const paths = await dialogs.open(
        kind === 'folder' ? 'Choose the folder that holds the extract' : "Choose the extract's files",
        kind,
      )
      return paths.length > 0 ? dialogs.select(paths) : null
    },
    'import.again'({ extract }) {
      const { paths, options } = service.extracts.sourceOf(extract)
      return { ...dialogs.select(paths), name: extract, options }
    },
    'import.inspect': ({ selection }) => service.extracts.inspect(dialogs.pathsOf(selection)),
    'import.start': ({ selection, name, options }) =>
      service.extracts.import({ paths: dialogs.pathsOf(selection), options }, name),
    'import.cancel': () => service.extracts.cancel(),
    async 'mapping.open'() {
      const [path] = await dialogs.open('Choose a saved mapping', 'file')
      return path ? readMapping(path) : null
    },
    'mapping.export': ({ mapping }) => dialogs.save('mapping.json', [jsonText(mapping)]),
    'extract.rename': ({ extract, name }) => service.extracts.rename(extract, name),
    'extract.delete': async ({ extract }) => void (await service.extracts.delete(extract)),
    'ledger.export': ({ extract }) =>
      dialogs.save('ledger.csv', csvChunks(service.extracts.table('ledger', extract), spreadsheetLine)),
    async 'dictionary.add'() {
      for (const path of await dialogs.open('Choose files of code titles', 'files'))
        await service.extracts.addDictionary(path)
    },
    'dictionary.delete': ({ id }) => service.extracts.deleteDictionary(id),
    async 'sample.start'() {
      const { id, study } = await service.addSample()
      await service.startRun(study, id)
      return { studyId: id }
    },

    'study.create': ({ study }) => service.saveStudy(study),
    'study.save': ({ id, study }) => void service.saveStudy(study, id),
    'study.delete': ({ id }) => service.deleteStudy(id),
    'study.export': ({ study }) => dialogs.save('study.json', [jsonText(parseStudy(study))]),
    'codes.search': ({ extract, query }) => service.searchCodes(extract, query),
    'codes.describe': ({ extract, patterns }) => service.describePatterns(extract, patterns),
    'cohort.preview': ({ study }) => service.previewCohort(study),
    'sequence.summary': ({ study }) => service.summariseSequences(study),
    'sequence.patient': ({ study, patient }) => service.patientSequence(study, patient),

    'run.plan': ({ study }) => service.planRun(study),
    'run.start': async ({ id, study }) => ({ run: await service.startRun(study, id) }),
    'run.get': ({ run }) => service.runs.get(run),
    'run.cancel': ({ run }) => service.runs.cancel(run),
    'run.resume': ({ run }) => service.runs.resume(run),
    'run.delete': ({ run }) => service.runs.delete(run),

    'patients.page': (query) => service.patientPage(query),
    'patients.get': ({ run, patient }) => service.patientView(run, patient),
    async 'predictions.export'({ run }) {
      const { table } = await service.predictions(run)
      return dialogs.save(`${run}-predictions.csv`, csvChunks(table, spreadsheetLine))
    },
  }
}

/** Failures go back as values: Electron would print a thrown one, with whatever it quotes. */
export function relayCalls(window: BrowserWindow, service: Service): void {
  const dialogs = new Dialogs(window)
  const calls = callsOf(service, dialogs)
  const checked = <T>({ senderFrame }: IpcMainInvokeEvent, schema: z.ZodType<T> | undefined, args: unknown): T => {
    const isOurWindow = senderFrame === window.webContents.mainFrame && isOurs(senderFrame.url)
    const parsed = isOurWindow ? schema?.safeParse(args) : undefined
    if (!parsed?.success) throw new Error('The call is not one that this window may make.')
    return parsed.data
  }

  ipcMain.handle('call', (event, name: CallName, args: unknown) =>
    attempt(() => {
      const parsed = checked<unknown>(
        event,
        Object.hasOwn(CALL_ARGUMENTS, name) ? CALL_ARGUMENTS[name] : undefined,
        args,
      )
      return calls[name](parsed as never)
    }),
  )
  ipcMain.handle('select', (event, dropped: unknown) =>
    attempt(() => {
      const paths = checked(event, z.array(z.string()).min(1), dropped)
      if (!paths.every((path) => isAbsolute(path)))
        throw new Refusal('That is not on this computer as a file. Save it first, then drop it here.')
      return dialogs.select(paths)
    }),
  )
}
