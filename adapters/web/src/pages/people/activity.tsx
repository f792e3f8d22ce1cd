import type { Schema } from '../../api'
import { compact, count, money, none, tokens } from '../../lib/format'
import { Time } from '../../ui/Labels'
import type { Column } from '../../ui/Table'

export const activityColumns: Column<Schema<'Activity'>>[] = [
  { header: 'First seen', width: 140, from: 'desktop', cell: (row) => <Time at={row.first_seen_at} /> },
  { header: 'Last seen', width: 140, from: 'tablet', cell: (row) => <Time at={row.last_seen_at} /> },
  { header: 'Traces', numeric: true, width: 68, cell: (row) => count(row.traces) },
  { header: 'Failed', numeric: true, width: 68, from: 'tablet', cell: (row) => <span className={row.errors ? 'bad' : 'muted'}>{row.errors ? count(row.errors) : none}</span> },
  { header: 'Tokens', numeric: true, width: 80, from: 'tablet', cell: (row) => compact(tokens(row.usage)) },
  { header: 'Cost', numeric: true, width: 92, cell: (row) => money(row.cost_usd) },
]

export const flatten = ({ usage, ...row }: Schema<'Activity'>): object => ({ ...row, ...usage })
