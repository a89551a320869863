// Answers the window's calls from the service.
import { type BrowserWindow, ipcMain } from 'electron'
import { csvChunks, spreadsheetLine } from '../core/csv.ts'
import type { Service } from '../service/service.ts'
import { CALL_ARGUMENTS, type CallName, type Calls } from '../shared/calls.ts'
import { attempt } from '../shared/errors.ts'
import { parseStudy } from '../shared/study.ts'
import { Dialogs } from './dialogs.ts'
import { isOurs } from './offline.ts'

function callsOf(service: Service, dialogs: Dialogs): Calls {
  return {
    'workspace.overview': () => service.overview(),
    'engine.describe': () => service.describeEngine(),

    'import.choose': ({ kind }) => dialogs.chooseExtract(kind),
    'import.start': ({ selection, name, dateFormat }) =>
      service.import({ paths: dialogs.pathsOf(selection), options: { dateFormat } }, name),
    'import.cancel': () => service.cancelImport(),
    'extract.delete': ({ extract }) => service.deleteExtract(extract),
    async 'sample.start'() {
      const { id, study } = await service.addSample()
      await service.startRun(study, id)
      return { studyId: id }
    },

    'study.create': ({ study }) => service.saveStudy(study),
    'study.save': ({ id, study }) => void service.saveStudy(study, id),
    'study.delete': ({ id }) => service.deleteStudy(id),
    'study.export': ({ study }) => dialogs.save('study.json', [`${JSON.stringify(parseStudy(study), null, 2)}\n`]),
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
  const calls = callsOf(service, new Dialogs(window))
  ipcMain.handle('call', ({ senderFrame }, name: CallName, args: unknown) =>
    attempt(() => {
      const isOurWindow = senderFrame === window.webContents.mainFrame && isOurs(senderFrame.url)
      const parsed =
        isOurWindow && Object.hasOwn(CALL_ARGUMENTS, name) ? CALL_ARGUMENTS[name].safeParse(args) : undefined
      if (!parsed?.success) throw new Error('The call is not one that this window may make.')
      return calls[name](parsed.data as never)
    }),
  )
}
