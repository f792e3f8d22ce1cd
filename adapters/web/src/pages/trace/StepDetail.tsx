import { Braces, CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Span } from '../../api'
import { Payload } from '../../conversation/Payload'
import { count, date, duration, money } from '../../lib/format'
import { isEmpty, pretty } from '../../lib/json'
import { useView } from '../../lib/search'
import { errorText, kindOf } from '../../lib/spans'
import { ViewToggle } from '../../ui/Controls'
import { Json } from '../../ui/Json'
import { Badge, CopyButton, Time, TraceLink } from '../../ui/Labels'
import { Facts } from '../../ui/Page'
import { LongText, Text } from '../../ui/Text'

export function StepDetail({ span }: { span: Span }): ReactNode {
  const [{ json }] = useView()
  return (
    <div className="stack">
      <div className="row">
        <h2 className="clip"><Text>{span.name}</Text></h2>
        <Badge>{kindOf(span.type)[0]}</Badge>
        <span className="row end">
          <CopyButton label="Copy as JSON" text={() => pretty(span)} />
          <ViewToggle name="json"><Braces aria-hidden />JSON</ViewToggle>
        </span>
      </div>
      {json ? <div className="well"><Json value={span} /></div> : <Readable span={span} />}
    </div>
  )
}

function Readable({ span }: { span: Span }): ReactNode {
  const { usage, error } = span
  const within = (number: number, what: string) => number > 0 && `${count(number)} ${what}`
  return (
    <>
      <Facts facts={[
        ['Started', <Time at={span.started_at} />],
        ['Duration', duration(span.duration_ms)],
        ['First token', span.time_to_first_token_ms !== null && duration(span.time_to_first_token_ms)],
        ['Model', span.model, span.provider && <Text>{span.provider}</Text>],
        ['Tokens in', usage && count(usage.input_tokens), usage && within(usage.cached_input_tokens, 'cached')],
        ['Tokens out', usage && count(usage.output_tokens), usage && within(usage.reasoning_tokens, 'reasoning')],
        ['Cost', span.cost_usd !== null ? money(span.cost_usd) : span.type === 'model_generation' && usage && 'No price known'],
      ]} />
      {span.status === 'error' && (
        <div className="notice bad">
          <CircleAlert aria-hidden />
          <span>
            <LongText>{errorText(span)}</LongText>
            {error?.stack && <details><summary>Stack</summary><pre><LongText>{error.stack}</LongText></pre></details>}
          </span>
        </div>
      )}
      <Payload title="Input" value={span.input} />
      <Payload title="Output" value={span.output} />
      <Payload title="Metadata" value={span.metadata} />
      <Payload title="Events" value={span.events.map(({ name, timestamp, attributes }) => ({ name, at: timestamp && date(timestamp), ...(!isEmpty(attributes) && { attributes }) }))} />
      {span.links.length > 0 && <p className="row"><b>Linked to</b>{span.links.map((link, i) => <TraceLink key={i} id={link.trace_id} span={link.span_id} />)}</p>}
      {!isEmpty(span.attributes) && <details><summary><b>Attributes</b></summary><div className="well"><Json value={span.attributes} /></div></details>}
    </>
  )
}
