import type { ReactElement, ReactNode } from 'react'

type PageProps = { title: string; lead: ReactNode; actions?: ReactNode; children: ReactNode }

export function Page({ title, lead, actions, children }: PageProps): ReactElement {
  return (
    <div className="page">
      <header>
        <div>
          <h1>{title}</h1>
          <p className="muted">{lead}</p>
        </div>
        <div className="row">{actions}</div>
      </header>
      {children}
    </div>
  )
}

/** Choices on the left, and what they lead to on the right. Each side scrolls by itself. */
export function Sides({
  choices,
  isNarrow,
  children,
}: {
  choices: ReactNode
  isNarrow?: boolean
  children: ReactNode
}): ReactElement {
  return (
    <div className={isNarrow ? 'sides narrow' : 'sides'}>
      <section className="stack" aria-label="Choices">
        {choices}
      </section>
      <section className="stack" aria-label="Results" tabIndex={0}>
        {children}
      </section>
    </div>
  )
}

type CardProps = { title: ReactNode; note?: ReactNode; actions?: ReactNode; children: ReactNode }

export function Card({ title, note, actions, children }: CardProps): ReactElement {
  return (
    <section className="card stack">
      <header>
        <div>
          <h2>{title}</h2>
          {note && <p className="muted">{note}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </section>
  )
}

export function Figures({ figures }: { figures: Record<string, string> }): ReactElement {
  return (
    <dl className="figures">
      {Object.entries(figures).map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}

export function TableHead({ head }: { head: string[] }): ReactElement {
  return (
    <thead>
      <tr>
        {head.map((title) => (
          <th key={title} scope="col">
            {title}
          </th>
        ))}
      </tr>
    </thead>
  )
}

export function TableRow({ head, cells: [first, ...others] }: { head: string[]; cells: ReactNode[] }): ReactElement {
  return (
    <tr>
      <th scope="row">{first}</th>
      {others.map((cell, at) => (
        <td key={head[at + 1]}>{cell}</td>
      ))}
    </tr>
  )
}

/** The first cell of each row is its heading. */
export function Table({ head, rows }: { head: string[]; rows: { key: string; cells: ReactNode[] }[] }): ReactElement {
  return (
    <table>
      <TableHead head={head} />
      <tbody>
        {rows.map(({ key, cells }) => (
          <TableRow key={key} head={head} cells={cells} />
        ))}
      </tbody>
    </table>
  )
}

export const SyntheticBadge = (): ReactElement => <span className="badge synthetic">Synthetic data</span>
