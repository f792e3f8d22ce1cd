import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages, useRead } from '../../api/hooks'
import { Payload } from '../../conversation/Payload'
import { duration, sentence } from '../../lib/format'
import { Time, TraceLink } from '../../ui/Labels'
import { Facts } from '../../ui/Page'
import { Loaded, Paged } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { LongText, Text } from '../../ui/Text'
import { Events } from './History'
import type { Reached } from './shape'
import { lengthOf, shortRun, Status, toneOf } from './status'

const valueColumns: Column<Schema<'StepValue'>>[] = [
  { header: 'Expression', wrap: true, cell: ({ step, field, expression }) => <><code><Text>{expression}</Text></code><br /><small><Text>{`${field} of ${step}`}</Text></small></> },
  { header: 'Its value', wrap: true, cell: ({ value }) => <code><Text>{value}</Text></code> },
]

export function StepPanel({ run, stepKey }: { run: Schema<'Run'>; stepKey: string }): ReactNode {
  const cause = useRead(api.getStepCause, { path: { run_id: run.id, step: stepKey } }, { fresh: true })
  return (
    <Loaded query={cause}>
      {({ step, summary, events, values }) => (
        <div className="stack">
          <div className="row"><h2><Text>{step.key}</Text></h2><Status of={step.status} /></div>
          <p className={`notice ${toneOf(step.status)}`}><span><LongText limit={600}>{sentence(summary)}</LongText></span></p>
          <Facts facts={[
            ['Started', <Time at={step.started_at} />],
            ['Duration', step.ended_at && duration(lengthOf(step))],
            ['Due', step.due_at && <Time at={step.due_at} />],
            ['Queue', step.queue],
            ['Child run', step.child_run_id && <Link className="id" to="/runs/$id" params={{ id: step.child_run_id }}>{shortRun(step.child_run_id)}</Link>],
            ['Span', step.span_id && step.ended_at && <TraceLink id={run.trace_id} span={step.span_id}>In the trace</TraceLink>],
          ]} />
          <Payload title="Input" value={step.input} />
          <Payload title="Output" value={step.output} />
          {values.length > 0 && <div className="card flush"><Table label="What it read" columns={valueColumns} rows={values} /></div>}
          <h3 className="muted">What led here</h3>
          <Events events={events} />
        </div>
      )}
    </Loaded>
  )
}

/** Every step, for a run that has more than its graph shows. */
export function AllSteps({ runId }: { runId: string }): ReactNode {
  const pages = usePages(api.listRunSteps, { path: { run_id: runId } }, { limit: 200, fresh: true })
  const columns: Column<Reached>[] = [
    { header: 'Step', cell: ({ key }) => <Link className="main" to="." search={{ step: key }}><Text>{key}</Text></Link> },
    { header: 'Status', width: 104, cell: ({ status }) => <Status of={status} /> },
    { header: 'Duration', numeric: true, width: 90, cell: (step) => duration(lengthOf(step)) },
  ]
  return <Paged pages={pages}>{(steps) => <div className="card flush"><Table label="All steps" columns={columns} rows={steps} /></div>}</Paged>
}
