import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages } from '../../api/hooks'
import { capital, count, duration } from '../../lib/format'
import { pick, useView } from '../../lib/search'
import { RefreshButton, ViewSelect, type Choices } from '../../ui/Controls'
import { Filters, type Filter } from '../../ui/Filters'
import { Time } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { PagedTable } from '../../ui/PagedTable'
import { Empty, NoMatch } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { lengthOf, shortRun, Status } from './status'
import { WithRuns } from './WithRuns'

const filters: Filter[] = [
  { name: 'definition', label: 'Workflow' },
  { name: 'waiting_for', label: 'Waiting for' },
  { name: 'user_id', label: 'User' },
  { name: 'session_id', label: 'Session' },
  { name: 'parent_id', label: 'Parent run' },
]

const statuses: Choices = [['', 'Any status'], ...['running', 'waiting', 'succeeded', 'failed', 'cancelled'].map((status): Choices[0] => [status, capital(status)])]

const columns: Column<Schema<'Run'>>[] = [
  { header: 'Started', width: 140, from: 'tablet', cell: (run) => <Time at={run.started_at} /> },
  { header: 'Workflow', cell: ({ id, definition }) => <div className="row"><Link className="main clip" to="/runs/$id" params={{ id }}><Text>{definition}</Text></Link><span className="id muted">{shortRun(id)}</span></div> },
  { header: 'Status', width: 104, cell: (run) => <Status of={run.status} /> },
  { header: 'Why', from: 'tablet', cell: ({ error, waiting_for }) => <span className="muted"><Text>{error?.message ?? (waiting_for.length > 0 ? `For ${waiting_for.join(', ')}` : '')}</Text></span> },
  { header: 'Steps', numeric: true, width: 60, from: 'desktop', cell: (run) => count(run.step_count) },
  { header: 'Duration', numeric: true, width: 96, from: 'tablet', cell: (run) => duration(lengthOf(run)) },
]

export default function Runs(): ReactNode {
  return <WithRuns title="Runs"><List /></WithRuns>
}

function List(): ReactNode {
  const [view] = useView()
  const query = pick(view, ['status', ...filters.map(({ name }) => name)])
  const pages = usePages(api.listRuns, { query }, { fresh: true })
  const empty = <NoMatch what="run" query={query}><Empty title="No runs yet"><Link to="/workflows">Register a workflow</Link>, and start one.</Empty></NoMatch>
  return (
    <Page title="Runs" actions={<RefreshButton onClick={pages.restart} />}>
      <Filters filters={filters} timeless><ViewSelect name="status" label="Status" choices={statuses} /></Filters>
      <PagedTable label="Runs" columns={columns} pages={pages} rowKey={(run) => run.id} empty={empty} />
    </Page>
  )
}
