import type { ReactNode } from 'react'
import { api, type Schema, type Trace } from '../../api'
import { usePages } from '../../api/hooks'
import { duration, instant } from '../../lib/format'
import { TraceLink } from '../../ui/Labels'
import { Empty, Failure, Loading } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { Level, LogLine } from '../signals/LogLine'

export function TraceLogs({ trace: { trace_id, started_at } }: { trace: Trace }): ReactNode {
  const logs = usePages(api.listLogs, { query: { trace_id } }, { limit: 200 })
  if (logs.error) return <Failure error={logs.error} retry={logs.retry} />
  if (logs.isPending) return <Loading />
  if (logs.items.length === 0) return <Empty title="This trace has no log lines" />
  const columns: Column<Schema<'Log'>>[] = [
    { header: 'After', width: 86, cell: (log) => <TraceLink id={trace_id} span={log.span_id}>{duration(Math.max(0, instant(log.timestamp) - instant(started_at)))}</TraceLink> },
    { header: 'Level', width: 64, cell: (log) => <Level log={log} /> },
    { header: 'Message', wrap: true, cell: (log) => <LogLine log={log} /> },
  ]
  return (
    <div className="stack">
      {logs.hasMore && <button onClick={logs.loadMore}>Show earlier lines</button>}
      <Table label="Log lines" columns={columns} rows={logs.items.toReversed()} />
    </div>
  )
}
