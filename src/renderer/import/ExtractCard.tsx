import type { ReactElement } from 'react'
import {
  type Extract,
  type ExtractSummary,
  FORMAT_TITLES,
  type FileLedger,
  skippedByReason,
} from '../../shared/extract.ts'
import type { StudyFile } from '../../shared/study.ts'
import { counted, grouped } from '../../shared/words.ts'
import { useAction } from '../api.ts'
import { ErrorNotice, Warnings } from '../components/Notice.tsx'
import { DeleteButton } from '../components/dialogs.tsx'
import { Card, Figures, SyntheticBadge, Table } from '../components/layout.tsx'

const newStudy = (extract: string): StudyFile => ({
  version: 1,
  name: `Study on ${extract}`,
  extract,
  cohort: { index: [], outcome: [], horizonDays: 365 },
})

function describe({ format, dates, datesShifted, systems }: ExtractSummary): string {
  const period = datesShifted ? 'dates shifted for each patient' : `${dates?.first} to ${dates?.last}`
  return [
    FORMAT_TITLES[format],
    period,
    systems
      .slice(0, 8)
      .map(({ system }) => system)
      .join(', '),
  ].join(' · ')
}

function Skipped({ skipped }: Pick<FileLedger, 'skipped'>): ReactElement {
  if (skipped.length === 0) return <>0</>
  return (
    <>
      {skipped.map(({ reason, rows, lines }) => (
        <p key={reason}>
          {grouped(rows)}: {reason}{' '}
          <span className="muted">
            ({rows === 1 ? 'line' : 'lines'} {lines.join(', ')}
            {rows > lines.length && ', …'})
          </span>
        </p>
      ))}
    </>
  )
}

export function ExtractCard({
  extract: { name, summary },
  onStudy,
}: {
  extract: Extract
  onStudy: (id: string) => void
}): ReactElement {
  const create = useAction('study.create', ({ id }) => onStudy(id))
  const { patients, deaths, visits, events, codes, files } = summary
  const skipped = skippedByReason(summary).reduce((total, { rows }) => total + rows, 0)
  const actions = (
    <>
      <DeleteButton what="extract" call="extract.delete" args={{ extract: name! }}>
        Espalier's copy of "{name}" will be deleted. The files that it was imported from are not touched.
      </DeleteButton>
      <button type="button" className="primary" onClick={() => create.mutate({ study: newStudy(name!) })}>
        Start a study
      </button>
    </>
  )
  return (
    <Card
      title={
        <>
          {name} {summary.synthetic && <SyntheticBadge />}
        </>
      }
      note={describe(summary)}
      actions={actions}
    >
      <ErrorNotice error={create.error} />
      <Figures
        figures={{
          Patients: grouped(patients),
          Deaths: grouped(deaths),
          Visits: grouped(visits),
          Events: grouped(events),
          'Distinct codes': grouped(codes),
        }}
      />
      <Warnings warnings={summary.warnings} />
      <details>
        <summary>
          {counted(files.length, 'file')} read, {counted(skipped, 'row')} skipped
        </summary>
        <Table
          head={['File', 'Rows read', 'Kept', 'Skipped']}
          rows={files.map((file) => ({
            key: file.file,
            cells: [
              file.file,
              grouped(file.read),
              grouped(file.kept),
              <Skipped key="skipped" skipped={file.skipped} />,
            ],
          }))}
        />
      </details>
    </Card>
  )
}
