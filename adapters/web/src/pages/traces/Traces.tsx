import { Link } from '@tanstack/react-router'
import { CircleAlert, Eye } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Trace } from '../../api'
import { useOnChange, usePages, useRead } from '../../api/hooks'
import { compact, count, duration, money, none, tokens } from '../../lib/format'
import { useView } from '../../lib/search'
import { RangeSelect, ViewSelect, ViewToggle } from '../../ui/Controls'
import { Filters } from '../../ui/Filters'
import { Time, UserLink } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { CsvButton, PagedTable } from '../../ui/PagedTable'
import { Empty, NoMatch } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { traceFilters, useListQuery } from './filters'

const filters = [...traceFilters, { name: 'trace_id', label: 'Trace id' }]

function Name({ trace: { trace_id, name, status, started_at, preview } }: { trace: Trace }): ReactNode {
  return (
    <>
      <div className="row">
        <Link className="main clip" to="/traces/$id" params={{ id: trace_id }}><Text>{name || trace_id}</Text></Link>
        {status === 'error' && <CircleAlert className="bad" role="img" aria-label="Failed" />}
      </div>
      <small className="phone-only"><Time at={started_at} /></small>
      {preview && <div className="clip"><Text>{preview.question}</Text></div>}
      {preview && <div className="clip muted"><Text>{preview.answer}</Text></div>}
    </>
  )
}

const columnsFor = (previews: boolean): Column<Trace>[] => [
  { header: 'Started', width: 140, from: 'tablet', cell: (trace) => <Time at={trace.started_at} /> },
  { header: 'Name', cell: (trace) => <Name trace={trace} /> },
  ...(previews ? [] : ([
    { header: 'Models', from: 'desktop', cell: (trace) => <span className="muted"><Text>{trace.models.join(', ')}</Text></span> },
    { header: 'Release', width: 110, from: 'desktop', cell: (trace) => <span className="muted"><Text>{trace.release}</Text></span> },
  ] satisfies Column<Trace>[])),
  { header: 'User', width: 100, from: 'desktop', cell: (trace) => <UserLink id={trace.user_id} /> },
  { header: 'Steps', numeric: true, width: 60, from: 'tablet', cell: (trace) => count(trace.span_count) },
  { header: 'Duration', numeric: true, width: 80, cell: (trace) => duration(trace.duration_ms) },
  { header: 'Tokens', numeric: true, width: 72, from: 'tablet', cell: (trace) => (tokens(trace.usage) ? compact(tokens(trace.usage)) : none) },
  { header: 'Cost', numeric: true, width: 92, cell: (trace) => money(trace.cost_usd) },
]

export default function Traces(): ReactNode {
  const [view] = useView()
  const { q, sort, ...plain } = useListQuery(filters, ['q', 'sort', 'status'])
  const isId = /^[0-9a-f]{32}$/i.test(q ?? '')
  const pages = usePages(api.listTraces, { query: { ...plain, sort, ...(isId ? { trace_id: q } : { q }), previews: view.previews && 'true' } })
  const newest = useRead(api.listTraces, { query: { ...plain, limit: 20 } }, { enabled: Boolean(view.live), poll: 2000 })
  // The list holds still for someone who has scrolled into it.
  useOnChange(newest.data?.items.map((trace) => trace.trace_id + trace.span_count).join(), () => scrollY < 400 && pages.restart())
  const actions = (
    <>
      <ViewToggle name="previews" title="Show each question and answer. The audit log records this."><Eye aria-hidden />Previews</ViewToggle>
      <ViewToggle name="live" title="Follow new traces"><i className="pulse" />Live</ViewToggle>
      <CsvButton name="traces" rows={pages.items} flatten={({ usage, preview, ...trace }) => ({ ...trace, ...usage, ...preview })} />
    </>
  )
  return (
    <Page title="Traces" actions={actions}>
      <Filters search="Search prompts, answers, errors and logs" filters={filters}>
        <ViewSelect name="status" label="Status" choices={[['', 'Any status'], ['error', 'Failed'], ['ok', 'Succeeded']]} />
        <RangeSelect />
        <ViewSelect name="sort" label="Order" choices={[['', 'Newest'], ['oldest', 'Oldest'], ['duration', 'Slowest'], ['cost', 'Dearest'], ['tokens', 'Most tokens']]} />
      </Filters>
      <PagedTable
        label="Traces"
        columns={columnsFor(Boolean(view.previews))}
        pages={pages}
        rowKey={(trace) => trace.trace_id}
        empty={<NoMatch what="trace" query={{ ...plain, q }}><Empty title="No traces yet"><Link to="/start">Send the first one</Link></Empty></NoMatch>}
      />
    </Page>
  )
}
