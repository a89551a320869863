import { csvChunks, spreadsheetLine } from '../../core/csv.ts'
import { jsonText } from '../../service/json-files.ts'
import { parseStudy } from '../../shared/study.ts'
import type { DesignResults } from '../../shared/calls/design.ts'
import type { Answers } from './answers.ts'

const fileName = (title: string, ending: string): string =>
  `${
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 80) ?? 'figure'
  }.${ending}`

export const designCalls: Answers<DesignResults> = ({ service, dialogs }) => ({
  'study.create': ({ study }) => service.saveStudy(study),
  'study.save': ({ id, study }) => void service.saveStudy(study, id),
  'study.delete': ({ id }) => service.deleteStudy(id),
  'study.export': ({ study }) => dialogs.save('study.json', [jsonText(parseStudy(study))]),
  'codes.search': ({ extract, query }) => service.searchCodes(extract, query),
  'codes.describe': ({ extract, patterns }) => service.describePatterns(extract, patterns),
  'cohort.preview': ({ study }) => service.previewCohort(study),
  'sequence.summary': ({ study }) => service.summariseSequences(study),
  'sequence.patient': ({ study, patient }) => service.patientSequence(study, patient),
  'export.svg': ({ title, svg }) => dialogs.save(fileName(title, 'svg'), svg),
  'export.png': ({ title, png }) => dialogs.save(fileName(title, 'png'), png),
  'export.csv': ({ title, rows }) => dialogs.save(fileName(title, 'csv'), csvChunks(rows, spreadsheetLine)),
})
