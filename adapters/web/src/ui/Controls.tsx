import { RefreshCw } from 'lucide-react'
import type { ReactNode } from 'react'
import { date } from '../lib/format'
import { ranges } from '../lib/period'
import { useView } from '../lib/search'
import { visible } from '../lib/visible'

export type Choices = [value: string, label: string][]

export function Options({ choices }: { choices: Choices }): ReactNode {
  return choices.map(([value, label]) => <option key={value} value={value}>{visible(label)}</option>)
}

/** The browser draws these itself, so one with a hidden character is not offered. */
export function Suggestions({ id, values }: { id: string; values: string[] }): ReactNode {
  return <datalist id={id}>{values.filter((value) => value === visible(value)).map((value) => <option key={value} value={value} />)}</datalist>
}

/** A choice that the URL holds under a name. The first is the default. */
export function ViewSelect({ name, label, choices }: { name: string; label: string; choices: Choices }): ReactNode {
  const [view, setView] = useView()
  return (
    <select aria-label={label} value={view[name] ?? choices[0]?.[0]} onChange={(event) => setView({ [name]: event.target.value })}>
      <Options choices={choices} />
    </select>
  )
}

export function ViewToggle({ name, title, children }: { name: string; title?: string; children: ReactNode }): ReactNode {
  const [view, setView] = useView()
  return <button aria-pressed={Boolean(view[name])} title={title} onClick={() => setView({ [name]: view[name] ? undefined : '1' }, { replace: true })}>{children}</button>
}

/** For a page that cannot poll, because each read of it is audited. */
export function RefreshButton({ onClick }: { onClick: () => void }): ReactNode {
  return <button aria-label="Read again" title="Read again" onClick={onClick}><RefreshCw aria-hidden /></button>
}

/** With no fallback, the default is all time. */
export function RangeSelect({ fallback }: { fallback?: string }): ReactNode {
  const [{ range, from, to }, setView] = useView()
  const custom: Choices = from || to ? [['custom', `${from ? date(from, 'minute') : 'Start'} to ${to ? date(to, 'minute') : 'now'}`]] : []
  const all: Choices = fallback ? [] : [['', 'All time']]
  return (
    <select aria-label="Period" value={custom[0]?.[0] ?? range ?? fallback ?? ''} onChange={(event) => setView({ range: event.target.value, from: undefined, to: undefined })}>
      <Options choices={[...custom, ...all, ...Object.entries(ranges).map(([id, { label }]): Choices[0] => [id, label])]} />
    </select>
  )
}
