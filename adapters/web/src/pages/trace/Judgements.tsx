import { ThumbsDown, ThumbsUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useChange, useRead } from '../../api/hooks'
import { oneLine } from '../../lib/json'
import { Field, Form } from '../../ui/Dialog'
import { Time } from '../../ui/Labels'
import { Facts, type Fact } from '../../ui/Page'
import { Loaded, Problem } from '../../ui/States'
import { Text } from '../../ui/Text'

function Group({ title, facts }: { title: string; facts: Fact[] }): ReactNode {
  return <section><h2>{title}</h2>{facts.length ? <Facts look="rows" facts={facts} /> : <p className="muted">None yet.</p>}</section>
}

function Verdict({ feedback: { value, comment, timestamp } }: { feedback: Schema<'Feedback'> }): ReactNode {
  const thumb = value ? <ThumbsUp className="good" role="img" aria-label="Good" /> : <ThumbsDown className="bad" role="img" aria-label="Bad" />
  return <span className="row">{typeof value === 'boolean' ? thumb : value != null && <b><Text>{oneLine(value)}</Text></b>}<span><Text>{comment}</Text></span><small><Time at={timestamp} /></small></span>
}

export function Judgements({ traceId: trace_id, scores }: { traceId: string; scores: Schema<'Score'>[] }): ReactNode {
  const feedback = useRead(api.listFeedback, { query: { trace_id, limit: 200 } })
  const notes = useRead(api.listAspectNotes, { path: { trace_id }, query: { limit: 200 } })
  const send = useChange(({ verdict, comment }: Record<string, string>) => api.createFeedback({ body: { trace_id, name: 'thumbs', value: verdict === 'good', comment: comment || undefined } }), api.listFeedback)
  return (
    <div className="stack">
      <Group title="Scores" facts={scores.map(({ name, value, reason }) => [name, <b>{String(value)}</b>, reason && <Text>{reason}</Text>])} />
      <Loaded query={notes}>{({ items }) => <Group title="Notes" facts={items.map(({ aspect, text }) => [aspect, text])} />}</Loaded>
      <Loaded query={feedback}>{({ items }) => <Group title="Feedback" facts={items.map((one) => [one.name, <Verdict feedback={one} />])} />}</Loaded>
      <Form key={send.data?.id} onSubmit={(fields) => send.mutate(fields)}>
        <Field label="Your comment"><textarea name="comment" className="prose" rows={2} /></Field>
        <div className="row">
          <button name="verdict" value="good" disabled={send.isPending}><ThumbsUp aria-hidden />Good answer</button>
          <button name="verdict" value="bad" disabled={send.isPending}><ThumbsDown aria-hidden />Bad answer</button>
        </div>
        <Problem error={send.error} />
      </Form>
    </div>
  )
}
