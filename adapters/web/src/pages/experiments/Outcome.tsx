import type { ReactNode } from 'react'
import type { Schema } from '../../api'
import { capital, decimal, duration, money } from '../../lib/format'
import { Badge, TraceLink, type Tone } from '../../ui/Labels'
import { LongText, Text } from '../../ui/Text'
import { gist } from '../datasets/cases'

type Result = Schema<'ExperimentResult'>

export function Verdict({ of }: { of: string | null }): ReactNode {
  return of && <Badge tone={of === 'passed' ? 'good' : 'bad'}>{capital(of)}</Badge>
}

export function Question({ item }: { item: Schema<'ComparedCase'>['item'] }): ReactNode {
  if (!item || item.erased) return <span className="muted">This case was {item ? 'erased' : 'deleted'}.</span>
  return (
    <div className="stack tight">
      <b><LongText limit={240}>{gist(item.input, 'user')}</LongText></b>
      {item.expected != null && <small>Expected: <LongText limit={240}>{gist(item.expected, 'assistant')}</LongText></small>}
    </div>
  )
}

export function Answer({ result }: { result: Result }): ReactNode {
  if (result.erased) return <Badge tone="warn">Erased with its person</Badge>
  return <div className={`plain ${result.error ? 'bad' : ''}`} dir="auto"><LongText limit={400}>{result.error ?? gist(result.output, 'assistant')}</LongText></div>
}

/** Beside a baseline, a score is coloured and explained only where it moved. */
export function Scores({ result, baseline }: { result: Result; baseline?: Result | null }): ReactNode {
  return result.scores.map(({ name, value, reason, error }) => {
    const before = baseline?.scores.find((score) => score.name === name)?.value
    const moved = value !== null && before != null && value !== before
    const tone: Tone = error ? 'warn' : moved ? (value > before ? 'good' : 'bad') : value === 0 && !baseline ? 'bad' : 'plain'
    return (
      <div key={name}>
        <Badge tone={tone}>{`${name} ${error ? 'not scored' : moved ? `${decimal(before)} → ${decimal(value)}` : decimal(value)}`}</Badge>{' '}
        {(error ?? (moved || value !== 1)) && <small><Text>{error ?? reason}</Text></small>}
      </div>
    )
  })
}

export function Figures({ result: { duration_ms, cost_usd, trace_id, erased } }: { result: Result }): ReactNode {
  return (
    <small className="row">
      {duration_ms !== null && <span>{duration(duration_ms)}</span>}
      {cost_usd !== null && <span>{money(cost_usd)}</span>}
      {!erased && <TraceLink id={trace_id}>Trace</TraceLink>}
    </small>
  )
}
