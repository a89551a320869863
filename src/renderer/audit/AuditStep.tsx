import type { ReactElement } from 'react'
import type { Overview } from '../../shared/calls.ts'
import { Page } from '../components/layout.tsx'
import type { Draft } from '../draft.ts'
import type { Navigation } from '../shell/steps.ts'

type Props = Navigation & { overview: Overview; draft?: Draft; runId?: string; chooseRun: (run: string) => void }

export function AuditStep(_props: Props): ReactElement {
  return (
    <Page title="Audit" lead="">
      Not built yet.
    </Page>
  )
}
