import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages } from '../../api/hooks'
import { visible } from '../../lib/visible'
import { RangeSelect } from '../../ui/Controls'
import { Filters } from '../../ui/Filters'
import { Page } from '../../ui/Page'
import { CsvButton, PagedTable } from '../../ui/PagedTable'
import { Empty, NoMatch } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { traceFilters, useListQuery } from '../traces/filters'
import { activityColumns, flatten } from './activity'

const columns: Column<Schema<'User'>>[] = [
  { header: 'User', cell: ({ user_id }) => <Link className="main id" to="/traces" search={{ user_id }}>{visible(user_id)}</Link> },
  { header: 'See also', width: 150, from: 'tablet', cell: ({ user_id }) => <span className="row"><Link to="/sessions" search={{ user_id }}>Sessions</Link>·<Link to="/privacy" search={{ user_id }}>Data held</Link></span> },
  ...activityColumns,
]

export default function Users(): ReactNode {
  const query = useListQuery(traceFilters)
  const pages = usePages(api.listUsers, { query })
  return (
    <Page title="Users" about="People are stored as digests. To find one, filter by the id that your application gave them." actions={<CsvButton name="users" rows={pages.items} flatten={flatten} />}>
      <Filters filters={traceFilters}><RangeSelect /></Filters>
      <PagedTable label="Users" columns={columns} pages={pages} rowKey={(user) => user.user_id} empty={<NoMatch what="user" query={query}><Empty title="No users">Give a span a user id, and its trace counts here.</Empty></NoMatch>} />
    </Page>
  )
}
