import { type ReactElement, useId } from 'react'

type Props = { label: string; hint?: string; isOn: boolean; disabled?: boolean; onChange: (isOn: boolean) => void }

export function Switch({ label, hint, isOn, disabled, onChange }: Props): ReactElement {
  const id = useId()
  return (
    <div className="train-switch">
      <input
        id={id}
        type="checkbox"
        checked={isOn}
        disabled={disabled}
        aria-describedby={hint && `${id}-note`}
        onChange={({ target }) => onChange(target.checked)}
      />
      <label htmlFor={id}>{label}</label>
      {hint && (
        <p id={`${id}-note`} className="muted">
          {hint}
        </p>
      )}
    </div>
  )
}
