import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages } from '../../api/hooks'
import { RangeSelect, ViewSelect, type Choices } from '../../ui/Controls'
import { Filters } from '../../ui/Filters'
import { Time, TraceLink } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { CsvButton, PagedTable } from '../../ui/PagedTable'
import { Empty, NoMatch } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { correlationFilters, useListQuery } from '../traces/filters'
import { Level, LogLine } from './LogLine'

const filters = [{ name: 'trace_id', label: 'Trace id' }, ...correlationFilters]
const levels: Choices = [['', 'Any level'], ['fatal', 'Fatal'], ['error', 'Error'], ['warn', 'Warn'], ['info', 'Info'], ['debug', 'Debug'], ['trace', 'Trace']]

const columns: Column<Schema<'Log'>>[] = [
  { header: 'Time', width: 140, from: 'tablet', cell: (log) => <Time at={log.timestamp} /> },
  { header: 'Level', width: 68, cell: (log) => <Level log={log} /> },
  { header: 'Message', wrap: true, cell: (log) => <><LogLine log={log} /><small className="phone-only"><Time at={log.timestamp} /></small></> },
  { header: 'Service', width: 150, from: 'desktop', cell: (log) => <span className="muted"><Text>{log.service_name}</Text></span> },
  { header: 'Trace', width: 86, cell: (log) => <TraceLink id={log.trace_id} span={log.span_id} /> },
]

export default function Logs(): ReactNode {
  const query = useListQuery(filters, ['q', 'level'])
  const pages = usePages(api.listLogs, { query })
  return (
    <Page title="Logs" actions={<CsvButton name="logs" rows={pages.items} />}>
      <Filters search="Search messages and fields" filters={filters}>
        <ViewSelect name="level" label="Level" choices={levels} />
        <RangeSelect />
      </Filters>
      <PagedTable label="Logs" columns={columns} pages={pages} rowKey={(log) => log.id} empty={<NoMatch what="log line" query={query}><Empty title="No log lines">Lines that are sent by OTLP or an SDK show here, each with its trace.</Empty></NoMatch>} />
    </Page>
  )
}
