import type { Span } from '../../api'
import { instant, tokens } from '../../lib/format'

export interface Step {
  span: Span
  depth: number
  parent?: Step
  /** How many steps lie under it. They follow it directly. */
  size: number
  start: number
  /** Its own and those of the steps under it. */
  tokens: number
  cost: number | null
}

/** Spans in reading order. One whose parent is missing, or is its own descendant, starts a tree. */
export function stepsOf(spans: Span[]): Step[] {
  const children = new Map(spans.map((span): [string | null, Span[]] => [span.span_id, []]))
  for (const span of spans) children.get(span.parent_span_id)?.push(span)
  const placed = new Set<Span>()
  const steps: Step[] = []
  for (const root of [...spans.filter((span) => !children.has(span.parent_span_id)), ...spans]) {
    const waiting: [Span, Step?][] = [[root]]
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const [span, parent] = next
      if (placed.has(span)) continue
      placed.add(span)
      const isCall = span.type === 'model_generation' || span.type === 'embedding'
      const step = { span, parent, depth: parent ? parent.depth + 1 : 0, size: 0, start: instant(span.started_at), tokens: isCall ? tokens(span.usage) : 0, cost: span.cost_usd }
      steps.push(step)
      for (const child of children.get(span.span_id)?.toReversed() ?? []) waiting.push([child, step])
    }
  }
  for (const { parent, size, tokens, cost } of steps.toReversed()) {
    if (!parent) continue
    parent.size += size + 1
    parent.tokens += tokens
    if (cost !== null) parent.cost = Number(parent.cost) + Number(cost)
  }
  return steps
}

export function unfolded(steps: Step[], folded: ReadonlySet<string>): Step[] {
  let next = 0
  return steps.filter(({ span, size }, at) => {
    if (at < next) return false
    if (folded.has(span.span_id)) next = at + size + 1
    return true
  })
}

/** The first failure that no failure under it explains. */
export function firstCause(steps: Step[]): Step | undefined {
  let cause: Step | undefined
  let end = steps.length
  steps.forEach((step, at) => {
    if (at >= end || step.span.status !== 'error') return
    cause = step
    end = at + step.size + 1
  })
  return cause
}
