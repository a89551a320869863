import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { createPortal } from 'react-dom'

const carriesFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes('Files') ?? false

/** Takes files dropped anywhere on the window. */
export function DropZone({ onDrop }: { onDrop: (files: File[]) => void }): ReactNode {
  const [isOver, setOver] = useState(false)
  const take = useEffectEvent(onDrop)
  useEffect(() => {
    const control = new AbortController()
    const listener = (event: DragEvent): void => {
      if (!carriesFiles(event)) return
      event.preventDefault()
      setOver(event.type === 'dragover')
      if (event.type === 'drop') take([...event.dataTransfer!.files])
    }
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      window.addEventListener(type, listener, { signal: control.signal })
    return () => control.abort()
  }, [])
  return isOver && createPortal(<div className="dropping">Drop the extract to import it</div>, document.body)
}
