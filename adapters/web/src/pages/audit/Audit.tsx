import { ShieldAlert, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useChange, usePages } from '../../api/hooks'
import { count, plural } from '../../lib/format'
import { isEmpty, isObject, oneLine } from '../../lib/json'
import { RangeSelect, ViewSelect } from '../../ui/Controls'
import { Filters } from '../../ui/Filters'
import { Json } from '../../ui/Json'
import { Badge, Time, TraceLink } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { CsvButton, PagedTable } from '../../ui/PagedTable'
import { Empty, Problem } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { useListQuery } from '../traces/filters'

type Row = Schema<'AuditRow'>

const filters = [
  { name: 'target', label: 'Trace or other target' },
  { name: 'user_id', label: 'About the user' },
  { name: 'action', label: 'Action' },
  { name: 'subject', label: 'Reader' },
  { name: 'key_name', label: 'Key name' },
  { name: 'principal', label: 'Key fingerprint' },
]

function Who({ row: { subject, key_name, principal } }: { row: Row }): ReactNode {
  const key = key_name || principal
  return <span title={principal}><Text>{subject || key}</Text>{subject && <small> with <Text>{key}</Text></small>}</span>
}

function Target({ row: { action, target, trace_ids } }: { row: Row }): ReactNode {
  const isTrace = /^[0-9a-f]{32}$/.test(target) && action.includes('trace') && action !== 'delete_trace'
  const reached = trace_ids.includes('*') ? 'any trace' : trace_ids.some((id) => id !== target) && plural(trace_ids.length, 'trace')
  return <>{isTrace ? <TraceLink id={target} /> : <span className="id"><Text>{target}</Text></span>} {reached && <small>{reached}</small>}</>
}

/** The gateway's rows say why, and by which policies. */
function Detail({ row: { detail } }: { row: Row }): ReactNode {
  if (!isObject(detail) || isEmpty(detail)) return null
  return <details><summary><small><Text>{oneLine(detail.reason ?? 'Detail')}</Text></small></summary><Json value={detail} /></details>
}

const columns: Column<Row>[] = [
  { header: 'Time', width: 140, from: 'tablet', cell: (row) => <Time at={row.at} /> },
  { header: 'Who', width: 220, from: 'tablet', cell: (row) => <Who row={row} /> },
  { header: 'Action', cell: (row) => <><div className="row"><code className="clip"><Text>{row.action}</Text></code>{row.outcome === 'refused' && <Badge tone="bad">refused</Badge>}</div><small className="phone-only"><Time at={row.at} /></small></> },
  { header: 'Target', wrap: true, cell: (row) => <><div className="clip"><Target row={row} /></div><small className="phone-only"><Who row={row} /></small><Detail row={row} /></> },
  { header: 'Row', numeric: true, width: 80, from: 'desktop', cell: (row) => <span className="muted">{count(row.seq)}</span> },
]

export default function Audit(): ReactNode {
  const { user_id, target, ...query } = useListQuery(filters, ['outcome'])
  const pages = usePages(api.listAudit, { query: { ...query, target: user_id ?? target } }, { fresh: true })
  const verify = useChange(() => api.verifyAudit({}))
  const actions = (
    <>
      <button disabled={verify.isPending} onClick={() => verify.mutate(undefined)}><ShieldCheck aria-hidden />Verify the chain</button>
      <CsvButton name="audit" rows={pages.items} />
    </>
  )
  return (
    <Page title="Audit" about="Every read of a payload and every erasure, served or refused. To see who read a trace, filter by its id." actions={actions}>
      <Problem error={verify.error} />
      {verify.data && <Verdict verdict={verify.data} />}
      <Filters filters={filters}>
        <ViewSelect name="outcome" label="Outcome" choices={[['', 'Any outcome'], ['served', 'Served'], ['refused', 'Refused']]} />
        <RangeSelect />
      </Filters>
      <PagedTable label="Audit log" columns={columns} pages={pages} rowKey={(row) => `${row.writer}/${row.seq}`} empty={<Empty title="No rows">Nobody has done anything that matches.</Empty>} />
    </Page>
  )
}

function Verdict({ verdict: { broken, rows, heads } }: { verdict: Schema<'AuditVerdict'> }): ReactNode {
  if (broken) {
    return <p className="notice bad" role="alert"><ShieldAlert aria-hidden /><span><b>The chain is broken.</b> Row {count(broken.seq)} of writer <Text>{broken.writer}</Text> is {broken.problem}.</span></p>
  }
  return (
    <p className="notice good" role="status">
      <ShieldCheck aria-hidden />
      <span>
        <b>The chain is intact:</b> {plural(rows, 'row')} checked.
        {heads.length > 0 && ' Keep the last hash elsewhere, to notice if the end is ever cut off.'}
        {heads.map((head) => <code key={head.writer}><br /><Text>{`${head.writer} ${head.seq} ${head.hash}`}</Text></code>)}
      </span>
    </p>
  )
}
