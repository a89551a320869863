import { type ReactElement, useState } from 'react'
import { useMenu } from '../shell/menu.ts'
import type { Step } from '../shell/steps.ts'
import { HelpDialog, type HelpPage } from './HelpDialog.tsx'

export function HelpButton({ step }: { step: Step }): ReactElement {
  const [page, setPage] = useState<HelpPage>()
  useMenu((command) => {
    if (command === 'help' || command === 'glossary' || command === 'about') setPage(command)
  })
  return (
    <>
      <button type="button" className="quiet" aria-keyshortcuts="F1" onClick={() => setPage('help')}>
        Help…
      </button>
      {page && <HelpDialog key={page} first={page} step={step} onClose={() => setPage(undefined)} />}
    </>
  )
}
