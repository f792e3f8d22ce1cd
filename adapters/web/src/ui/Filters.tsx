import { ListFilter, Search as SearchIcon, X } from 'lucide-react'
import { useId, useState, type ReactNode } from 'react'
import { api } from '../api'
import { useChange, useRead } from '../api/hooks'
import { capital } from '../lib/format'
import { iso, usePeriod } from '../lib/period'
import { useView, type Search } from '../lib/search'
import { Suggestions } from './Controls'
import { Field, Form } from './Dialog'
import { Problem } from './States'
import { Text } from './Text'

export interface Filter {
  name: string
  label: string
  numeric?: boolean
  /** Offer the values that recent traces have. */
  suggest?: boolean
}

/** The row above a list: a search box, the page's own controls, and a form for the rarer filters. All of it lives in the URL. */
export function Filters({ search, filters, timeless, children }: { search?: string; filters: readonly Filter[]; timeless?: boolean; children?: ReactNode }): ReactNode {
  const [view, setView] = useView()
  const [open, setOpen] = useState(false)
  const active = filters.filter(({ name }) => view[name])
  return (
    <div className="filters">
      <div className="row">
        {search && (
          <Form key={view.q} className="search" role="search" onSubmit={({ q }) => setView({ q: q?.trim() })}>
            <SearchIcon aria-hidden />
            <input type="search" name="q" defaultValue={view.q} placeholder={search} aria-label={search} autoComplete="off" />
          </Form>
        )}
        <button aria-expanded={open} onClick={() => setOpen(!open)}><ListFilter aria-hidden />Filters</button>
        {children}
      </div>
      {open && <FilterForm key={JSON.stringify(view)} filters={filters} timeless={timeless} onDone={() => setOpen(false)} />}
      {active.length > 0 && (
        <ul className="row chips" aria-label="Filters in force">
          {active.map(({ name, label }) => (
            <li key={name}>
              <span className="muted">{label}</span>
              <span className="clip"><Text>{view[name]}</Text></span>
              <button className="icon" aria-label={`Remove the filter ${label}`} onClick={() => setView({ [name]: undefined })}><X aria-hidden /></button>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}

/** A raw user id would stay in the browser's history, so the URL gets its digest. */
async function digestOf(user_id: string): Promise<string> {
  const { redacted } = await api.previewRedaction({ body: { user_id } })
  const stored = (redacted as Search).user_id
  return stored?.startsWith('sha256:') ? stored : user_id
}

function localInput(moment?: string): string | undefined {
  const at = new Date(moment ?? '')
  return at.getTime() ? iso(at.getTime() - at.getTimezoneOffset() * 60_000).slice(0, 16) : undefined
}

function FilterForm({ filters, timeless, onDone }: { filters: readonly Filter[]; timeless?: boolean; onDone: () => void }): ReactNode {
  const [view, setView] = useView()
  const apply = useChange(async ({ from, to, ...fields }: Search) => {
    if (fields.user_id) fields.user_id = await digestOf(fields.user_id)
    setView({ ...fields, from: from && iso(Date.parse(from)), to: to && iso(Date.parse(to)) })
    onDone()
  })
  return (
    <Form className="card filter-form" onSubmit={(fields) => apply.mutate(fields)}>
      {filters.map((filter) => <FilterField key={filter.name} filter={filter} value={view[filter.name]} />)}
      {!timeless && ['from', 'to'].map((name) => <Field key={name} label={capital(name)}><input type="datetime-local" name={name} max="2261-01-01T00:00" defaultValue={localInput(view[name])} /></Field>)}
      <footer>
        <Problem error={apply.error} />
        <button className="primary">Apply</button>
      </footer>
    </Form>
  )
}

function FilterField({ filter: { name, label, numeric, suggest }, value }: { filter: Filter; value?: string }): ReactNode {
  const list = useId()
  const [focused, setFocused] = useState(false)
  const { window } = usePeriod({}, '30d')
  const groups = useRead(api.getAnalytics, { query: { ...window, step: '30d', group_by: name } }, { enabled: Boolean(suggest) && focused })
  return (
    <Field label={label}>
      <input name={name} defaultValue={value} type={numeric ? 'number' : 'text'} step={numeric ? 'any' : undefined} list={suggest ? list : undefined} autoComplete="off" onFocus={() => setFocused(true)} />
      {suggest && <Suggestions id={list} values={groups.data?.totals.flatMap(({ group }) => group ?? []) ?? []} />}
    </Field>
  )
}
