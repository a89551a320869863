// cohort and sequence: what a study makes of an extract, before any model.
import { readStudy } from '../service/json-files.ts'
import { counted, grouped } from '../shared/words.ts'
import type { AddCommand, Context } from './context.ts'
import { columns, print, printTable, warn } from './output.ts'

async function cohortCommand({ service, json }: Context, path: string, options: { members?: boolean }): Promise<void> {
  const study = readStudy(path)
  if (options.members) {
    const { rows, warnings } = await service.members(study)
    warn(warnings)
    return printTable(rows)
  }
  const { attrition, patients, outcomes, deaths, censored, personDays, warnings } = await service.previewCohort(study)
  warn(warnings)
  const steps = attrition.map((entry) => ({ step: entry.step, patients: entry.patients }))
  print(json, { attrition: steps, patients, outcomes, deaths, censored, personDays }, [
    study.name,
    ...columns(attrition.map((entry) => [entry.label, grouped(entry.patients)])),
    `${counted(patients, 'patient')} over ${counted(personDays, 'person-day')}: ${counted(outcomes, 'outcome')}, ` +
      `${counted(deaths, 'competing death')}, ${grouped(censored)} censored.`,
  ])
}

async function sequenceCommand({ service, json }: Context, path: string, options: { patient: string }): Promise<void> {
  const sequence = await service.patientSequence(readStudy(path), options.patient)
  const { tokens, visitIds, ages, positions, mask, droppedVisits, asOf } = sequence
  warn(sequence.warnings)
  const real = [...tokens.keys()].filter((at) => mask[at])
  print(json, { tokens, visitIds, ages, positions, mask, droppedVisits }, [
    `As of ${asOf ?? 'an empty record'}: ${counted(real.length, 'token')}, padded to ${tokens.length}; ${counted(droppedVisits, 'visit')} dropped.`,
    ...columns([
      ['token', 'visit', 'age', 'position'],
      ...real.map((at) => [tokens[at], `${visitIds[at]}`, `${ages[at] ?? '?'}`, `${positions[at]}`]),
    ]),
  ])
}

export function addStudyCommands(command: AddCommand): void {
  command('cohort <study>', "count a study's cohort, rule by rule", cohortCommand).option(
    '--members',
    'print the members as CSV',
  )
  command('sequence <study>', 'show what the model sees of one patient', sequenceCommand).requiredOption(
    '--patient <id>',
    'the patient',
  )
}
