import { type ReactElement, type ReactNode, useId, useState } from 'react'
import type { CallArguments, CallName } from '../../shared/calls.ts'
import { useAction } from '../api.ts'
import { ErrorNotice } from './Notice.tsx'

type DialogProps = { title: string; onClose: () => void; actions: ReactNode; children: ReactNode }

const show = (dialog: HTMLDialogElement | null): void => void (dialog && !dialog.open && dialog.showModal())

export function Dialog({ title, onClose, actions, children }: DialogProps): ReactElement {
  const id = useId()
  return (
    <dialog ref={show} aria-labelledby={id} onClose={onClose}>
      <div className="stack">
        <h2 id={id}>{title}</h2>
        {children}
        <div className="row end">
          <button type="button" onClick={({ currentTarget }) => currentTarget.closest('dialog')!.close()}>
            Close
          </button>
          {actions}
        </div>
      </div>
    </dialog>
  )
}

type DeleteProps<Name extends CallName> = { what: string; call: Name; args: CallArguments<Name>; children: ReactNode }

/** Asks first, and says what will be lost. */
export function DeleteButton<Name extends CallName>({ what, call, args, children }: DeleteProps<Name>): ReactElement {
  const [isAsking, setAsking] = useState(false)
  const remove = useAction(call, () => setAsking(false))
  const close = (): void => {
    setAsking(false)
    remove.reset()
  }
  const confirm = (
    <button type="button" className="danger" disabled={remove.isPending} onClick={() => remove.mutate(args)}>
      Delete for good
    </button>
  )
  return (
    <>
      <button type="button" className="quiet" onClick={() => setAsking(true)}>
        Delete {what}…
      </button>
      {isAsking && (
        <Dialog title={`Delete this ${what}?`} onClose={close} actions={confirm}>
          <p>{children}</p>
          <ErrorNotice error={remove.error} />
        </Dialog>
      )}
    </>
  )
}
