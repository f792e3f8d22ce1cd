import type { ReactNode } from 'react'
import { visible } from '../lib/visible'
import { Text } from './Text'

interface PageProps {
  title: string
  /** A link to the list that this page belongs to. */
  parent?: ReactNode
  badge?: ReactNode
  about?: ReactNode
  actions?: ReactNode
  className?: string
  children: ReactNode
}

export function Page({ title, parent, badge, about, actions, className = '', children }: PageProps): ReactNode {
  return (
    <div className={`page ${className}`}>
      <title>{`${visible(title)} · mcpd`}</title>
      <header className="page-header">
        <div className="page-title">
          {parent && <span className="parent">{parent}</span>}
          <h1><Text>{title}</Text></h1>
          {badge}
        </div>
        {actions && <div className="row">{actions}</div>}
        {about && <p className="about">{about}</p>}
      </header>
      {children}
    </div>
  )
}

interface CardProps {
  title: string
  aside?: ReactNode
  /** For content that reaches the card's edges, such as a table. */
  flush?: boolean
  className?: string
  children: ReactNode
}

export function Card({ title, aside, flush, className = '', children }: CardProps): ReactNode {
  return (
    <section className={`card ${flush ? 'flush' : ''} ${className}`} aria-label={visible(title)}>
      <header>
        <h2><Text>{title}</Text></h2>
        {aside}
      </header>
      {children}
    </section>
  )
}

export type Fact = [label: string, value: ReactNode, note?: ReactNode]

/** Labelled values; those with nothing to say are left out. */
export function Facts({ facts, look = 'inline' }: { facts: Fact[]; look?: 'inline' | 'tiles' | 'rows' }): ReactNode {
  return (
    <dl className={`facts ${look}`}>
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([label, value, note], i) => (
          <div key={i}>
            <dt><Text>{label}</Text></dt>
            <dd>
              {typeof value === 'string' ? <Text>{value}</Text> : value}
              {note && <small>{note}</small>}
            </dd>
          </div>
        ))}
    </dl>
  )
}
