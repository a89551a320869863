// What a screen shows before it has anything to show.
import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactElement, ReactNode } from 'react'
import { ErrorNotice } from './Notice.tsx'

export function Empty({
  title,
  children,
  action,
}: {
  title: string
  children: ReactNode
  action?: ReactNode
}): ReactElement {
  return (
    <div className="empty">
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
    </div>
  )
}

type AnswerProps<T> = { query: UseQueryResult<T>; isStale?: boolean; waiting: string; children: (data: T) => ReactNode }

/** A query's answer, its error, or a sign that it is on its way. A stale answer is dimmed. */
export function Answer<T>({
  query,
  isStale = query.isPlaceholderData,
  waiting,
  children,
}: AnswerProps<T>): ReactElement {
  if (query.data === undefined && !query.error) return <output className="loading">{waiting}</output>
  return (
    <div className="stack answer" aria-busy={isStale}>
      {query.error ? <ErrorNotice error={query.error} /> : children(query.data!)}
    </div>
  )
}

export function Progress({
  title,
  detail,
  share,
  onCancel,
}: {
  title: string
  detail: string
  share?: number
  onCancel: () => void
}): ReactElement {
  return (
    <div className="progress">
      <div>
        <p>
          <strong>{title}</strong> <span className="muted">{detail}</span>
        </p>
        <progress aria-label={title} value={share} />
      </div>
      <button type="button" onClick={onCancel}>
        Cancel
      </button>
    </div>
  )
}
