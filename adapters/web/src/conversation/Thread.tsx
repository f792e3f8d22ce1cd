import { Link } from '@tanstack/react-router'
import { Bot, CircleAlert, Settings2, User, Wrench, type LucideIcon } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { Span } from '../api'
import { compact, duration, money, plural, tokens } from '../lib/format'
import { isEmpty, isObject, unwrap } from '../lib/json'
import { errorText, kindOf } from '../lib/spans'
import { Markdown } from '../ui/Markdown'
import { Empty } from '../ui/States'
import { LongText, Text } from '../ui/Text'
import { Value } from '../ui/Value'
import type { Entry, Piece, ToolUse } from './entries'
import { Media } from './Media'

const speakers = new Map<string, [string, LucideIcon]>([['user', ['User', User]], ['assistant', ['Assistant', Bot]], ['system', ['System', Settings2]], ['tool', ['Tool', Wrench]]])
const batch = 60

export function Thread({ entries }: { entries: Entry[] }): ReactNode {
  const earlier = entries.filter((entry) => entry.earlier).length
  const [unfolded, setUnfolded] = useState(false)
  const [room, setRoom] = useState(batch)
  if (entries.length === 0) return <Empty title="Nothing was said">These steps came without their inputs and outputs.</Empty>
  const folded = earlier > 2 && !unfolded
  const shown = [...entries.entries()].filter(([, entry]) => !(folded && entry.earlier))
  return (
    <div className="stack">
      {folded && <div><button className="link" onClick={() => setUnfolded(true)}>Show {plural(earlier, 'earlier message')}</button></div>}
      <ol className="thread">{shown.slice(0, room).map(([i, entry]) => <Turn key={i} entry={entry} />)}</ol>
      {shown.length > room && <button onClick={() => setRoom(room * 2)}>Show more of the {plural(shown.length - room, 'message')} left</button>}
    </div>
  )
}

function StepLink({ span, children }: { span: Span; children: string }): ReactNode {
  return <Link to="/traces/$id" params={{ id: span.trace_id }} search={{ span: span.span_id }} resetScroll={false}><Text>{children}</Text></Link>
}

function Turn({ entry: { role, pieces, span } }: { entry: Entry }): ReactNode {
  const [name, Icon] = speakers.get(role) ?? kindOf(role)
  const figures = span && [span.model, duration(span.duration_ms), span.usage && `${compact(tokens(span.usage))} tokens`, span.cost_usd !== null && money(span.cost_usd)]
  return (
    <li className={`turn ${speakers.has(role) ? role : ''}`}>
      <span className="avatar"><Icon aria-hidden /></span>
      <header>
        <b><Text>{name}</Text></b>
        {span && figures && <StepLink span={span}>{figures.filter(Boolean).join(' · ')}</StepLink>}
      </header>
      <div className="parts">
        {pieces.map((piece, i) => <Said key={i} piece={piece} role={role} />)}
        {span?.status === 'error' && <p className="notice bad"><CircleAlert aria-hidden /><span><LongText limit={600}>{errorText(span)}</LongText></span></p>}
      </div>
    </li>
  )
}

function Said({ piece, role }: { piece: Piece; role: string }): ReactNode {
  switch (piece.type) {
    case 'text':
      return role === 'assistant' ? <Markdown>{piece.text}</Markdown> : <Value value={piece.text} limit={role === 'system' ? 280 : 2000} />
    case 'reasoning':
      return <div className="reasoning"><b>Reasoning</b><Value value={piece.text} limit={400} /></div>
    case 'tool':
      return <Tool use={piece} />
    case 'media':
      return <Media mime={piece.mime} base64={piece.base64} />
    case 'link':
      return <p className="well"><small>A linked file, not loaded: </small><code><LongText limit={300}>{piece.uri}</LongText></code></p>
    case 'data':
      return <div className="well"><Value value={piece.value} /></div>
  }
}

function Tool({ use: { name, given, told, span } }: { use: ToolUse }): ReactNode {
  const failed = span?.status === 'error'
  // Some frameworks record what the model was told as a Python repr or a stand-in, while the tool's own span has the fields.
  const output = unwrap(span?.output)
  const result = !told || (!failed && typeof told.value === 'string' && isObject(output)) ? output : told.value
  const [, Icon] = kindOf(span?.type ?? 'tool_call')
  return (
    <div className={`tool ${failed ? 'failed' : ''}`}>
      <header>
        <Icon aria-hidden />
        <code className="clip"><Text>{name}</Text></code>
        {span && <StepLink span={span}>{duration(span.duration_ms)}</StepLink>}
      </header>
      {!isEmpty(given) && <div><small>Given</small><Value value={given} limit={600} /></div>}
      {failed && <div><small>Failed</small><span className="bad"><LongText limit={600}>{errorText(span)}</LongText></span></div>}
      {result != null && <div><small>{failed ? 'Told model' : 'Returned'}</small><Value value={result} limit={600} /></div>}
    </div>
  )
}
