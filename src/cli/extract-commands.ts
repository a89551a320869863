// import, cohort and sequence: the commands that need no model.
import { suggestedName } from '../service/imports.ts'
import { type Extract, FORMAT_TITLES, type ImportOptions, skippedByReason } from '../shared/extract.ts'
import { counted, grouped } from '../shared/words.ts'
import { type Context, cancellable, readStudy } from './context.ts'
import { columns, print, printTable, warn } from './output.ts'

function importWarnings({ summary }: Extract): string[] {
  const skips = summary.files.flatMap(({ file, skipped }) =>
    skipped.map(
      ({ reason, rows, lines }) => `${file}: skipped ${counted(rows, 'row')} (${reason}), first on line ${lines[0]}.`,
    ),
  )
  return [...skips, ...summary.warnings]
}

export async function importCommand(
  { service, json, progress }: Context,
  paths: string[],
  options: ImportOptions & { name?: string },
): Promise<void> {
  const name = options.name ?? suggestedName(paths)
  const replaces = service.overview().extracts.some((extract) => extract.name === name)
  const source = { paths, options: { dateFormat: options.dateFormat } }
  const extract = await cancellable(service.import(source, name), () => service.cancelImport())
  progress[Symbol.dispose]()
  if (replaces)
    warn([`This import replaces the earlier "${name}". Existing runs keep the data that they were trained on.`])
  warn(importWarnings(extract))

  const { format, patients, deaths, visits, events, codes } = extract.summary
  const counts = { patients, deaths, visits, events, codes }
  print(json, { name: extract.name, format, ...counts, skipped: skippedByReason(extract.summary) }, [
    `Imported "${extract.name}" (${FORMAT_TITLES[format]}).`,
    ...columns(Object.entries(counts).map(([label, count]) => [label, grouped(count)])),
  ])
}

export async function cohortCommand(
  { service, json }: Context,
  path: string,
  options: { members?: boolean },
): Promise<void> {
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

export async function sequenceCommand(
  { service, json }: Context,
  path: string,
  options: { patient: string },
): Promise<void> {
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
