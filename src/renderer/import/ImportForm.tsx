import { type ReactElement, useEffect, useState } from 'react'
import type { Events, Selection } from '../../shared/calls.ts'
import { Refusal } from '../../shared/errors.ts'
import type { DateFormat } from '../../shared/extract.ts'
import { counted } from '../../shared/words.ts'
import { bridge, call, useAction } from '../api.ts'
import { ErrorNotice } from '../components/Notice.tsx'
import { Select, TextField } from '../components/fields.tsx'
import { Card } from '../components/layout.tsx'
import { Progress } from '../components/states.tsx'

const DATE_FORMATS: Record<DateFormat | '', string> = {
  '': 'Choose…',
  dmy: 'Day first: 03/04/2019 is 3 April',
  mdy: 'Month first: 03/04/2019 is 4 March',
  excel: 'Day counts from Excel: 43558 is 3 April 2019',
  sas: 'Day counts from SAS: 21642 is 3 April 2019',
}

export function ImportProgress({ starting }: { starting: string }): ReactElement {
  const [progress, setProgress] = useState<Events['import.progress']>()
  useEffect(() => bridge.on('import.progress', setProgress), [])
  return (
    <Progress
      title={progress ? { reading: 'Reading', storing: 'Storing' }[progress.stage] : starting}
      detail={progress?.rows ? counted(progress.rows, 'row') : ''}
      share={progress?.share}
      onCancel={() => void call('import.cancel', null)}
    />
  )
}

type Props = { selection: Selection; takenNames: string[]; onClose: () => void }

export function ImportForm({ selection, takenNames, onClose }: Props): ReactElement {
  const [name, setName] = useState(selection.name)
  const [dateFormat, setDateFormat] = useState<DateFormat | ''>('')
  const start = useAction('import.start', onClose)
  const asksForDates = dateFormat !== '' || (start.error instanceof Refusal && start.error.needs === 'dateFormat')
  const hint = takenNames.includes(name.trim())
    ? 'This replaces your extract of that name. Its runs keep the data that they were trained on.'
    : 'Studies refer to the extract by this name.'

  return (
    <Card title="Import your extract" note={<code>{selection.description}</code>}>
      {start.isPending ? (
        <ImportProgress starting="Looking at the files" />
      ) : (
        <>
          <ErrorNotice error={start.error} />
          <div className="pair">
            <TextField label="Name of the extract" value={name} onChange={setName} hint={hint} />
            {asksForDates && (
              <Select
                label="How dates are written"
                value={dateFormat}
                options={DATE_FORMATS}
                onChange={setDateFormat}
              />
            )}
          </div>
          <div className="row">
            <button
              type="button"
              className="primary"
              onClick={() => start.mutate({ selection: selection.id, name, dateFormat: dateFormat || undefined })}
            >
              Import now
            </button>
            <button type="button" onClick={onClose}>
              Back
            </button>
          </div>
        </>
      )}
    </Card>
  )
}
