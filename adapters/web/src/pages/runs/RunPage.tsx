import { Link, useParams } from '@tanstack/react-router'
import { CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema, type Trace } from '../../api'
import { useOnChange, useOutdate, useRead } from '../../api/hooks'
import { Payload } from '../../conversation/Payload'
import { duration, money } from '../../lib/format'
import { isEmpty } from '../../lib/json'
import { useView } from '../../lib/search'
import { RefreshButton } from '../../ui/Controls'
import { Time, TraceLink, UserLink } from '../../ui/Labels'
import { Facts, Page } from '../../ui/Page'
import { Empty, Loaded } from '../../ui/States'
import { Tabs } from '../../ui/Tabs'
import { LongText, Text } from '../../ui/Text'
import { Graph } from './Graph'
import { History } from './History'
import { readsOfRuns, RunActions } from './RunActions'
import { mostTelling } from './shape'
import { lengthOf, shortRun, Status } from './status'
import { AllSteps, StepPanel } from './StepPanel'

type Run = Schema<'RunDetail'>

export default function RunPage(): ReactNode {
  const { id: run_id } = useParams({ from: '/runs/$id' })
  const query = useRead(api.getRun, { path: { run_id } }, { fresh: true })
  const run = query.data
  const refresh = useOutdate(...readsOfRuns)
  // Reading a run is audited, so it is read again only when its trace grows.
  const traces = useRead(api.listTraces, { query: { trace_id: run?.trace_id, project: run?.project } }, { enabled: Boolean(run), poll: 2000, fresh: true })
  useOnChange(traces.data && `${traces.data.items[0]?.span_count}`, () => !run?.ended_at && refresh())
  return (
    <Page title={run?.definition ?? 'Run'} parent={<Link to="/runs">Runs</Link>} badge={run && <Status of={run.status} />} actions={run && <><RunActions run={run} /><RefreshButton onClick={refresh} /></>}>
      <Loaded query={query}>{(data) => <><Summary run={data} trace={traces.data?.items[0]} /><Body key={run_id} run={data} /></>}</Loaded>
    </Page>
  )
}

function Summary({ run, trace }: { run: Run; trace?: Trace }): ReactNode {
  return (
    <>
      <Facts facts={[
        ['Started', <Time at={run.started_at} />],
        ['Duration', run.ended_at && duration(lengthOf(run))],
        ['Waiting for', run.waiting_for.join(', ')],
        ['Cost', trace?.cost_usd != null && !run.parent_id && money(trace.cost_usd)],
        ['User', trace?.user_id && <UserLink id={trace.user_id} />],
        ['Workflow', <Link to="/workflows/$name" params={{ name: run.definition }} search={{ version: String(run.version) }}>Version {run.version}</Link>],
        ['Parent', run.parent_id && <Link className="id" to="/runs/$id" params={{ id: run.parent_id }} search={{ step: run.parent_step }}>{shortRun(run.parent_id)}</Link>],
        ['Trace', trace && <TraceLink id={run.trace_id} />],
        ['Run', <span className="id">{run.id}</span>],
      ]} />
      {run.error && (
        <p className="notice bad">
          <CircleAlert aria-hidden />
          <span>{run.error.step && <b><Text>{run.error.step}</Text> failed. </b>}<LongText limit={240}>{run.error.message}</LongText></span>
        </p>
      )}
    </>
  )
}

function Body({ run }: { run: Run }): ReactNode {
  const [view, setView] = useView()
  const workflow = useRead(api.getDefinition, { path: { name: run.definition }, query: { version: run.version, project: run.project } })
  const selected = view.step ?? mostTelling(run.steps, run.error?.step)?.key
  const whole = run.step_count === run.steps.length
  const step = selected && (!whole || run.steps.some(({ key }) => key === selected))
    ? <StepPanel run={run} stepKey={selected} />
    : <Empty title={selected ? 'The run has not reached this step' : 'Choose a step'}>{!selected && 'See what it was given, what it gave, and why it ran.'}</Empty>
  const data = [run.input, run.state, run.output].every(isEmpty)
    ? <Empty title="No input or output" />
    : <div className="stack"><Payload title="Input" value={run.input} /><Payload title="State" value={run.state} /><Payload title="Output" value={run.output} /></div>
  return (
    <div className="trace-body">
      <Loaded query={workflow}>
        {({ definition }) => <Graph steps={definition.steps} reached={run.steps} selected={selected} onSelect={(key) => setView({ step: key, tab: undefined }, { replace: true })} />}
      </Loaded>
      <div className="card tabbed">
        <Tabs label="About this run" value={view.tab ?? (selected ? 'step' : 'data')} onChange={(tab) => setView({ tab }, { replace: true })} tabs={[
          { id: 'step', label: 'Step', content: step },
          { id: 'data', label: 'Input and output', content: data },
          { id: 'history', label: 'History', content: <History runId={run.id} /> },
          { id: 'steps', label: 'All steps', content: <AllSteps runId={run.id} /> },
        ]} />
      </div>
    </div>
  )
}
