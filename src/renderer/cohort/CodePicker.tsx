import { type ReactElement, useState } from 'react'
import { displayCode, splitCode } from '../../shared/codes.ts'
import type { CodeMatch } from '../../shared/previews.ts'
import { counted } from '../../shared/words.ts'
import { useCall, useSettled } from '../api.ts'
import { Field } from '../components/fields.tsx'
import { Answer } from '../components/states.tsx'

type Props = { label: string; extract: string; patterns: string[]; onChange: (patterns: string[]) => void }

function Match({ pattern, title, codes, patients }: Partial<CodeMatch> & { pattern: string }): ReactElement {
  const reach =
    codes === undefined ? '' : patients === undefined ? counted(codes, 'code') : counted(patients, 'patient')
  return (
    <span className="match">
      <span>
        <code>{displayCode(pattern)}</code>{' '}
        {codes === 0 ? (
          <span className="problem">Matches no code in this extract</span>
        ) : codes! > 1 ? (
          `Family, such as: ${title}`
        ) : (
          title
        )}
      </span>
      <span className="muted">
        {splitCode(pattern)[0]} · {reach}
      </span>
    </span>
  )
}

export function CodePicker({ label, extract, patterns, onChange }: Props): ReactElement {
  const [typed, setTyped] = useState('')
  const [browses, setBrowses] = useState(false)
  const query = useSettled(typed, 120)
  const isOpen = browses || typed.trim() !== ''
  const found = useCall('codes.search', isOpen ? { extract, query } : undefined, { keepLast: true })
  const chosen = useCall('codes.describe', { extract, entries: patterns }, { keepLast: true })
  const close = (): void => {
    setTyped('')
    setBrowses(false)
  }
  const toggle = (pattern: string): void =>
    onChange(patterns.includes(pattern) ? patterns.filter((each) => each !== pattern) : [...patterns, pattern])

  return (
    <div className="picker">
      <Field label={label}>
        {(wiring) => (
          <div className="row tight">
            <input
              {...wiring}
              type="search"
              value={typed}
              maxLength={200}
              placeholder="Search a title or code"
              onChange={({ target }) => setTyped(target.value)}
              onKeyDown={({ key }) => key === 'Escape' && close()}
            />
            <button type="button" onClick={isOpen ? close : () => setBrowses(true)}>
              {isOpen ? 'Done' : 'Browse'}
            </button>
          </div>
        )}
      </Field>
      {isOpen && (
        <div className="matches">
          <Answer query={found} isStale={query !== typed || found.isPlaceholderData} waiting="Searching…">
            {(matches) => (
              <div>
                {matches.length === 0 && <p className="muted">No code in this extract has that title or spelling.</p>}
                {matches.map((match) => (
                  <label key={match.pattern}>
                    <input
                      type="checkbox"
                      checked={patterns.includes(match.pattern)}
                      onChange={() => toggle(match.pattern)}
                    />
                    <Match {...match} />
                  </label>
                ))}
              </div>
            )}
          </Answer>
        </div>
      )}
      {patterns.length === 0 && !isOpen && (
        <p className="muted">Choose at least one. A pattern such as ICD10CM:E11* takes a whole family.</p>
      )}
      {patterns.length > 0 && (
        <ul className="chosen" aria-label={`${label}, chosen`}>
          {patterns.map((pattern) => (
            <li key={pattern}>
              <Match pattern={pattern} {...chosen.data?.entries.find((match) => match.pattern === pattern)} />
              <button type="button" className="quiet" aria-label={`Remove ${pattern}`} onClick={() => toggle(pattern)}>
                ×
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
