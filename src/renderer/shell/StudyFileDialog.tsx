import type { ReactElement } from 'react'
import { useAction } from '../api.ts'
import { ErrorNotice, Notice } from '../components/Notice.tsx'
import { Dialog } from '../components/dialogs.tsx'
import type { Draft } from '../draft.ts'

export function StudyFileDialog({ draft: { study }, onClose }: { draft: Draft; onClose: () => void }): ReactElement {
  const save = useAction('study.export')
  const saveButton = (
    <button type="button" className="primary" onClick={() => save.mutate({ study })}>
      Save as…
    </button>
  )
  return (
    <Dialog title="Study file" onClose={onClose} actions={saveButton}>
      <p>
        Every choice in this study, and no patient's data. In a terminal, <code>npm run -s cli -- run study.json</code>{' '}
        gives the same numbers as this window.
      </p>
      <pre tabIndex={0}>{JSON.stringify(study, null, 2)}</pre>
      <ErrorNotice error={save.error} />
      {save.data && <Notice tone="info">Saved, with every default filled in.</Notice>}
    </Dialog>
  )
}
