import type { ReactNode } from 'react'
import type { Schema } from '../../api'
import type { Pages } from '../../api/hooks'
import { plural } from '../../lib/format'
import { oneLine } from '../../lib/json'
import type { Search } from '../../lib/search'
import { Badge, Time, type Tone } from '../../ui/Labels'
import { Card } from '../../ui/Page'
import { Empty, Paged } from '../../ui/States'
import { Text } from '../../ui/Text'

export const poll = 10_000

export function State({ of: { state } }: { of: Schema<'Alert'> }): ReactNode {
  return state === 'firing' ? <Badge tone="bad">Firing</Badge> : <Badge tone="good">OK</Badge>
}

export const budgetTone = (left: number): Tone => (left <= 0 ? 'bad' : left < 0.25 ? 'warn' : 'good')

export const searchOf = (filter: Schema<'TraceFilter'>): Search => Object.fromEntries(Object.entries(filter).map(([name, value]) => [name, oneLine(value)]))

function deliveryOf({ delivery, attempts, delivery_error }: Schema<'Notice'>): string {
  const why = delivery_error ? `: ${delivery_error}` : ''
  return { none: '', delivered: 'Delivered', pending: `Not yet delivered${why}`, abandoned: `Given up after ${plural(attempts, 'attempt')}${why}` }[delivery]
}

export function Notices({ pages }: { pages: Pages<Schema<'Notice'>> }): ReactNode {
  return (
    <Card title="History">
      <Paged pages={pages}>
        {(notices) => notices.length === 0 ? <Empty title="It has never fired" /> : (
          <ol className="timeline">
            {notices.map((notice) => (
              <li key={notice.notice_id} className={notice.state === 'firing' ? 'bad' : 'good'}>
                <div className="row"><b>{notice.state === 'firing' ? 'Fired' : 'Recovered'}</b><small><Text>{deliveryOf(notice)}</Text></small><small className="end"><Time at={notice.at} /></small></div>
                <div className="muted"><Text>{notice.text.replace(/^\w+: /, '')}</Text></div>
              </li>
            ))}
          </ol>
        )}
      </Paged>
    </Card>
  )
}
