import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api } from '../../api'
import { useRead } from '../../api/hooks'
import { count, duration, money, percent } from '../../lib/format'
import type { Period } from '../../lib/period'
import { Meter } from '../../ui/Labels'
import { Card } from '../../ui/Page'
import { Empty, Loaded } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { counted, countsCalls, type Tally } from './tally'

export function Breakdown({ by, title, period }: { by: string; title: string; period: Period }): ReactNode {
  const groups = useRead(api.getAnalytics, { query: { ...period.window, step: '30d', group_by: by, limit: 8 } })
  const all = groups.data?.totals.reduce((sum, tally) => sum + counted(tally), 0) ?? 0
  const columns: Column<Tally>[] = [
    { header: 'Name', cell: ({ group }) => (group ? <Link className="main" to="/traces" search={{ ...period.window, [by]: group }}><Text>{group}</Text></Link> : <span className="muted">None</span>) },
    { header: countsCalls(by) ? 'Calls' : 'Traces', numeric: true, width: 72, cell: (tally) => count(counted(tally)) },
    { header: 'Share', width: 88, from: 'desktop', cell: (tally) => <Meter share={counted(tally) / all} /> },
    { header: 'Errors', numeric: true, width: 60, cell: (tally) => <span className={tally.errors ? 'bad' : 'muted'}>{percent(tally.errors / counted(tally))}</span> },
    { header: 'p95', numeric: true, width: 76, from: by === 'tool' ? undefined : 'tablet', cell: (tally) => duration(tally.p95_ms) },
    ...(by === 'tool' ? [] : [{ header: 'Cost', numeric: true, width: 88, cell: (tally: Tally) => money(tally.cost_usd) }]),
  ]
  const omitted = groups.data?.groups_omitted
  return (
    <Card title={title} flush aside={omitted ? <small>and {count(omitted)} more</small> : null}>
      <Loaded query={groups}>{({ totals }) => (totals.length ? <Table label={title} columns={columns} rows={totals} /> : <Empty title="None in this period" />)}</Loaded>
    </Card>
  )
}
