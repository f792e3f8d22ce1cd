import { useVirtualizer } from '@tanstack/react-virtual'
import { ChevronRight, CircleAlert } from 'lucide-react'
import { memo, useCallback, useEffect, useMemo, useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react'
import type { Trace } from '../../api'
import { compact, duration, instant, money } from '../../lib/format'
import { kindOf } from '../../lib/spans'
import { visible } from '../../lib/visible'
import { Text } from '../../ui/Text'
import { unfolded, type Step } from './tree'

const rowHeight = 30
const deepestIndent = 10

interface WaterfallProps {
  trace: Trace
  steps: Step[]
  selected?: string
  onSelect: (spanId: string) => void
}

export function Waterfall({ trace, steps, selected, onSelect }: WaterfallProps): ReactNode {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set())
  const rows = useMemo(() => unfolded(steps, folded), [steps, folded])
  const at = useMemo(() => rows.findIndex(({ span }) => span.span_id === selected), [rows, selected])
  const scroller = useRef<HTMLDivElement>(null)
  const virtual = useVirtualizer({ count: rows.length, getScrollElement: () => scroller.current, estimateSize: useCallback(() => rowHeight, []), overscan: 10, useFlushSync: false })
  useEffect(() => {
    if (at >= 0) virtual.scrollToIndex(at)
  }, [at, virtual])

  const toggle = ({ span }: Step) => setFolded(folded.symmetricDifference(new Set([span.span_id])))
  const onKeyDown = (event: KeyboardEvent) => {
    const step = rows[at]
    const open = step && step.size > 0 && !folded.has(step.span.span_id)
    const moves: Record<string, Step | undefined> = { ArrowDown: rows[at + 1], ArrowUp: rows[at - 1], Home: rows[0], End: rows.at(-1), ArrowLeft: step?.parent, ArrowRight: open ? rows[at + 1] : step ?? rows[0] }
    if (!(event.key in moves) || event.altKey) return
    event.preventDefault()
    const next = moves[event.key]
    if (step?.size && event.key === (open ? 'ArrowLeft' : 'ArrowRight')) toggle(step)
    else if (next) onSelect(next.span.span_id)
  }
  const onClick = ({ target }: MouseEvent) => {
    const clicked = target as Element
    const step = rows[Number(clicked.closest('[data-index]')?.getAttribute('data-index') ?? -1)]
    if (step?.size && clicked.closest('.fold')) toggle(step)
    else if (step) onSelect(step.span.span_id)
  }
  const inSight = virtual.getVirtualItems()
  const origin = instant(trace.started_at)
  return (
    <div className="card flush waterfall">
      <div className="line head" aria-hidden><span>Step</span><span /><span>Time</span><span>Tokens</span><span>Cost</span></div>
      <div ref={scroller} role="tree" aria-label="Steps" tabIndex={0} aria-activedescendant={inSight.some(({ index }) => index === at) ? `step-${selected}` : undefined} onKeyDown={onKeyDown} onClick={onClick}>
        <div role="none" style={{ height: virtual.getTotalSize() }}>
          {inSight.map(({ index }) => {
            const step = rows[index] as Step
            const id = step.span.span_id
            return <Line key={id} step={step} index={index} origin={origin} length={trace.duration_ms || 1} selected={index === at} folded={folded.has(id)} />
          })}
        </div>
      </div>
    </div>
  )
}

interface LineProps {
  step: Step
  index: number
  origin: number
  length: number
  selected: boolean
  folded: boolean
}

const Line = memo(function Line({ step: { span, depth, size, start, tokens, cost }, index, origin, length, selected, folded }: LineProps): ReactNode {
  const failed = span.status === 'error'
  const [kind, Icon] = kindOf(span.type)
  return (
    <div
      id={`step-${span.span_id}`}
      className={`line ${failed ? 'failed' : ''}`}
      role="treeitem"
      aria-level={depth + 1}
      aria-selected={selected}
      aria-expanded={size > 0 ? !folded : undefined}
      data-index={index}
      data-kind={span.type}
      style={{ transform: `translateY(${index * rowHeight}px)` }}
    >
      <span className="label" style={{ paddingLeft: Math.min(depth, deepestIndent) * 12 }}>
        <span className="fold">{size > 0 && <ChevronRight aria-hidden />}</span>
        {failed ? <CircleAlert className="kind" role="img" aria-label={`${kind}, failed`} /> : <Icon className="kind" role="img" aria-label={kind} />}
        <span className="clip" title={visible(span.name)}><Text>{span.name}</Text></span>
      </span>
      <span className="track"><i style={{ left: `${((start - origin) / length) * 100}%`, width: `${(span.duration_ms / length) * 100}%` }} /></span>
      <span>{duration(span.duration_ms)}</span>
      <span>{tokens > 0 && compact(tokens)}</span>
      <span>{cost !== null && money(cost)}</span>
    </div>
  )
})
