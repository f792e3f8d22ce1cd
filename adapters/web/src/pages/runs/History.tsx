import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages } from '../../api/hooks'
import { capital } from '../../lib/format'
import { isEmpty, oneLine } from '../../lib/json'
import { Time, type Tone } from '../../ui/Labels'
import { Paged } from '../../ui/States'
import { LongText, Text } from '../../ui/Text'

type RunEvent = Schema<'RunEvent'>

function toneOf({ type }: RunEvent): Tone {
  if (type.endsWith('_succeeded')) return 'good'
  if (type.endsWith('_failed')) return 'bad'
  return { step_caught: 'warn' as const, signal_received: 'busy' as const }[type] ?? 'plain'
}

export function Events({ events }: { events: RunEvent[] }): ReactNode {
  return (
    <ol className="timeline">
      {events.map((event) => (
        <li key={event.seq} className={toneOf(event)}>
          <div className="row">
            <b>{capital(event.type.replace('_', ' '))}</b>
            {event.step && <code><Text>{event.step}</Text></code>}
            {event.type.startsWith('attempt') && <small>attempt {event.attempt}</small>}
            <small className="end"><Time at={event.at} /></small>
          </div>
          <div className="muted">
            <LongText limit={300}>
              {[event.detail, event.error?.message, !isEmpty(event.payload) && oneLine(event.payload), event.omitted && 'Its payload is too large to show with the others', event.by && `by ${event.by.subject ?? event.by.key_name ?? event.by.principal}`].filter(Boolean).join(' · ')}
            </LongText>
          </div>
        </li>
      ))}
    </ol>
  )
}

export function History({ runId }: { runId: string }): ReactNode {
  const pages = usePages(api.listRunEvents, { path: { run_id: runId } }, { limit: 200, fresh: true })
  return <Paged pages={pages}>{(events) => <Events events={events} />}</Paged>
}
