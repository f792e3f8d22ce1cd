import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages } from '../../api/hooks'
import { RangeSelect } from '../../ui/Controls'
import { Filters } from '../../ui/Filters'
import { UserLink } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { CsvButton, PagedTable } from '../../ui/PagedTable'
import { Empty, NoMatch } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { traceFilters, useListQuery } from '../traces/filters'
import { activityColumns, flatten } from './activity'

const columns: Column<Schema<'Session'>>[] = [
  { header: 'Session', cell: ({ session_id }) => <Link className="main" to="/sessions/read" search={{ id: session_id }}><Text>{session_id}</Text></Link> },
  { header: 'User', width: 110, from: 'tablet', cell: (session) => <UserLink id={session.user_id} /> },
  ...activityColumns,
]

export default function Sessions(): ReactNode {
  const query = useListQuery(traceFilters, ['q'])
  const pages = usePages(api.listSessions, { query })
  return (
    <Page title="Sessions" actions={<CsvButton name="sessions" rows={pages.items} flatten={flatten} />}>
      <Filters search="Search what was said" filters={traceFilters}><RangeSelect /></Filters>
      <PagedTable label="Sessions" columns={columns} pages={pages} rowKey={(session) => session.session_id} empty={<NoMatch what="session" query={query}><Empty title="No sessions">Traces that share a session or thread id show here as one conversation.</Empty></NoMatch>} />
    </Page>
  )
}
