import { Link } from '@tanstack/react-router'
import { useMemo, type ReactNode } from 'react'
import { api, type Trace } from '../../api'
import { usePages, useRead } from '../../api/hooks'
import { entriesOf, withoutHistory } from '../../conversation/entries'
import { Thread } from '../../conversation/Thread'
import { compact, count, duration, money, tokens } from '../../lib/format'
import { useView, type Search } from '../../lib/search'
import { Badge, Time, TraceLink, UserLink } from '../../ui/Labels'
import { Card, Facts, Page } from '../../ui/Page'
import { Empty, Failure, Loaded, Loading } from '../../ui/States'

export default function Session(): ReactNode {
  const [{ id = '' }] = useView()
  const probe = useRead(api.listTraces, { query: { session_id: id, limit: 1 } }, { enabled: id !== '' })
  return (
    <Page className="narrow" title={id || 'Session'} parent={<Link to="/sessions">Sessions</Link>}>
      {id ? <Loaded query={probe}>{({ items }) => <Turns filter={items.length ? { session_id: id } : { thread_id: id }} />}</Loaded> : <Empty title="This address names no session" />}
    </Page>
  )
}

/** Each turn is an audited read, so they come ten at a time. */
function Turns({ filter }: { filter: Search }): ReactNode {
  const total = useRead(api.listSessions, { query: { ...filter, limit: 1 } }).data?.items[0]
  const turns = usePages(api.listTraces, { query: { ...filter, sort: 'oldest' } }, { limit: 10 })
  if (turns.error) return <Failure error={turns.error} retry={turns.retry} />
  if (turns.isPending) return <Loading />
  if (turns.items.length === 0) return <Empty title="Nothing is stored of this session">It may have expired or been erased.</Empty>
  return (
    <>
      {total && (
        <Facts facts={[
          ['Began', <Time at={total.first_seen_at} />],
          ['Traces', count(total.traces)],
          ['Failed', total.errors > 0 && count(total.errors)],
          ['Tokens', compact(tokens(total.usage))],
          ['Cost', money(total.cost_usd)],
          ['User', total.user_id && <UserLink id={total.user_id} />],
        ]} />
      )}
      {turns.items.map((trace, i) => <Turn key={trace.trace_id} trace={trace} number={i + 1} />)}
      {turns.hasMore && <button disabled={turns.isFetching} onClick={turns.loadMore}>Read on</button>}
    </>
  )
}

function Turn({ trace, number }: { trace: Trace; number: number }): ReactNode {
  const detail = useRead(api.getTrace, { path: { trace_id: trace.trace_id } })
  const spans = detail.data?.spans
  const entries = useMemo(() => (number === 1 ? entriesOf(spans ?? []) : withoutHistory(entriesOf(spans ?? []))), [spans, number])
  const aside = (
    <span className="row">
      {trace.status === 'error' && <Badge tone="bad">Failed</Badge>}
      <small><Time at={trace.started_at} /> · {duration(trace.duration_ms)} · {money(trace.cost_usd)}</small>
      <TraceLink id={trace.trace_id}>Open trace</TraceLink>
    </span>
  )
  return <Card title={`Turn ${number}`} aside={aside}><Loaded query={detail}>{() => <Thread entries={entries} />}</Loaded></Card>
}
