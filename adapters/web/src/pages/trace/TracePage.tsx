import { Link, useParams } from '@tanstack/react-router'
import { CircleAlert } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { api, type Schema, type Trace } from '../../api'
import { useOnChange, useOutdate, useRead } from '../../api/hooks'
import { entriesOf } from '../../conversation/entries'
import { Thread } from '../../conversation/Thread'
import { compact, duration, money, plural, tokens } from '../../lib/format'
import { useView } from '../../lib/search'
import { errorText } from '../../lib/spans'
import { Badge, CopyButton, Time, UserLink } from '../../ui/Labels'
import { Facts, Page } from '../../ui/Page'
import { Loaded } from '../../ui/States'
import { Tabs } from '../../ui/Tabs'
import { LongText, Text } from '../../ui/Text'
import { Actions } from './Actions'
import { Judgements } from './Judgements'
import { StepDetail } from './StepDetail'
import { TraceLogs } from './TraceLogs'
import { firstCause, stepsOf } from './tree'
import { Waterfall } from './Waterfall'

const growthOf = (trace: Trace | undefined) => [trace?.span_count, trace?.ended_at, trace?.status, trace?.cost_usd].join()

export default function TracePage(): ReactNode {
  const { id: trace_id } = useParams({ from: '/traces/$id' })
  const detail = useRead(api.getTrace, { path: { trace_id } }, { fresh: true })
  const summary = useRead(api.listTraces, { query: { trace_id } }, { poll: 2000, fresh: true })
  const growth = summary.data && growthOf(summary.data.items[0])
  // Until the first poll answers, the trace that was read stands for it, so that nothing between the two is missed.
  useOnChange(detail.isPending ? undefined : (growth ?? growthOf(detail.data?.trace)), useOutdate(api.getTrace, api.listLogs))
  const trace = detail.error ? undefined : detail.data?.trace
  return (
    <Page
      title={trace?.name || 'Trace'}
      parent={<Link to="/traces">Traces</Link>}
      badge={trace?.status === 'error' && <Badge tone="bad">Failed</Badge>}
      actions={trace && detail.data && <Actions detail={detail.data} />}
    >
      <Loaded query={detail}>{(data) => <Body key={trace_id} detail={data} />}</Loaded>
    </Page>
  )
}

function Body({ detail: { trace, spans, scores } }: { detail: Schema<'TraceDetail'> }): ReactNode {
  const [view, setView] = useView()
  const steps = useMemo(() => stepsOf(spans), [spans])
  const entries = useMemo(() => entriesOf(spans), [spans])
  const cause = useMemo(() => firstCause(steps)?.span, [steps])
  const chosen = spans.find((span) => span.span_id === view.span)
  const tab = view.tab ?? (chosen || entries.length === 0 ? 'step' : 'conversation')
  const shown = chosen ?? steps[0]?.span
  const select = (span: string) => setView({ span, tab: undefined }, { replace: true })
  return (
    <>
      <Summary trace={trace} />
      {cause && (
        <p className="notice bad">
          <CircleAlert aria-hidden />
          <span><button className="link" onClick={() => select(cause.span_id)}><b><Text>{cause.name}</Text> failed.</b></button> <LongText limit={240}>{errorText(cause)}</LongText></span>
        </p>
      )}
      <div className="trace-body">
        <Waterfall trace={trace} steps={steps} selected={(tab === 'step' ? shown : chosen)?.span_id} onSelect={select} />
        <div className="card tabbed">
          <Tabs label="About this trace" value={tab} onChange={(id) => setView({ tab: id }, { replace: true })} tabs={[
            { id: 'conversation', label: 'Conversation', content: <Thread entries={entries} /> },
            { id: 'step', label: 'Step', content: shown && <StepDetail key={shown.span_id} span={shown} /> },
            { id: 'logs', label: 'Logs', content: <TraceLogs trace={trace} /> },
            { id: 'feedback', label: 'Scores and feedback', content: <Judgements traceId={trace.trace_id} scores={scores} /> },
          ]} />
        </div>
      </div>
    </>
  )
}

function Summary({ trace }: { trace: Trace }): ReactNode {
  const session = trace.session_id ?? trace.thread_id
  return (
    <Facts facts={[
      ['Started', <Time at={trace.started_at} />],
      ['Duration', duration(trace.duration_ms)],
      ['Tokens', tokens(trace.usage) > 0 && compact(tokens(trace.usage))],
      ['Cost', trace.cost_usd !== null && money(trace.cost_usd), trace.unpriced_calls > 0 && `and ${plural(trace.unpriced_calls, 'call')} with no price`],
      ['User', trace.user_id && <UserLink id={trace.user_id} />],
      ['Session', session && <Link to="/sessions/read" search={{ id: session }}><Text>{session}</Text></Link>],
      ['Release', trace.release],
      ['Environment', trace.environment],
      ['Tags', trace.tags.join(', ')],
      ['Trace', <span className="copyable"><span className="id">{trace.trace_id.slice(0, 8)}</span><CopyButton label="Copy the trace id" text={() => trace.trace_id} /></span>],
    ]} />
  )
}
