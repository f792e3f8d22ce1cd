import { useNavigate } from '@tanstack/react-router'
import { useMemo, type ReactNode } from 'react'
import type { Schema } from '../../api'
import { ceilingOf } from '../../lib/ceiling'
import { compact, duration, money, tokens } from '../../lib/format'
import { spread, stepsOf, stepWindow, type Period } from '../../lib/period'
import type { Search } from '../../lib/search'
import { Chart } from '../../ui/Chart'
import { palette, type Drawing, type Series } from '../../ui/plot'
import { counted, countsCalls, type Tally } from './tally'

type Reading = (tally: Tally) => number | null

interface Trend {
  title: string
  drawing: Drawing
  /** What a click adds to the step's window, so that its cause comes first. */
  narrowing: Search
}

function trendsOf({ items, totals }: Schema<'Analytics'>, period: Period, by: string | undefined): Trend[] {
  const times = stepsOf(period)
  const groups = Map.groupBy(items, (tally) => tally.group)
  const part = (label: string, colour: string, read: Reading, rows = items): Series => ({ label, colour, values: spread(times, rows, read) })
  const trend = (title: string, narrowing: Search, look: Pick<Drawing, 'kind' | 'format' | 'whole'>, read: Reading, unsplit: Series[]): Trend => {
    const series = by ? totals.map(({ group }, i) => part(group ?? 'None', palette[i] ?? '--muted', read, groups.get(group) ?? [])) : unsplit
    const ceiling = look.kind === 'lines' ? ceilingOf(series.map(({ values }) => values)) : undefined
    return { title: ceiling ? `${title}, cut off at ${look.format(ceiling)}` : title, narrowing, drawing: { times, step: period.step, series, ceiling, ...look } }
  }
  const counts = { kind: 'bars', format: compact, whole: true } as const
  return [
    trend(countsCalls(by) ? 'Calls' : 'Traces', {}, counts, counted, [part('Succeeded', '--series-1', (t) => counted(t) - t.errors), part('Failed', '--series-bad', (t) => t.errors)]),
    trend('Errors', { status: 'error' }, counts, (t) => t.errors, [part('Failed', '--series-bad', (t) => t.errors)]),
    trend(by ? 'Latency, p95' : 'Latency', { sort: 'duration' }, { kind: 'lines', format: duration }, (t) => t.p95_ms, [
      part('p50', '--series-1', (t) => t.p50_ms),
      part('p95', '--series-3', (t) => t.p95_ms),
      part('p99', '--series-6', (t) => t.p99_ms),
    ]),
    trend('Cost', { sort: 'cost' }, { kind: 'bars', format: money }, (t) => t.cost_usd, [part('Cost', '--series-2', (t) => t.cost_usd)]),
    trend('Tokens', { sort: 'tokens' }, counts, (t) => tokens(t.usage), [part('Input', '--series-5', (t) => t.usage.input_tokens), part('Output', '--series-1', (t) => t.usage.output_tokens)]),
  ].slice(0, by === 'tool' ? 3 : undefined)
}

export function Trends({ analytics, period, by }: { analytics: Schema<'Analytics'>; period: Period; by?: string }): ReactNode {
  const navigate = useNavigate()
  const trends = useMemo(() => trendsOf(analytics, period, by), [analytics, period, by])
  return (
    <>
      <div className="columns">
        {trends.map(({ title, drawing, narrowing }, i) => (
          <Chart
            key={title}
            className={i === 0 ? 'wide' : undefined}
            title={title}
            drawing={drawing}
            onPick={(start) => void navigate({ to: '/traces', search: { ...stepWindow(period, start), ...narrowing } })}
          />
        ))}
      </div>
      {analytics.groups_omitted > 0 && <p className="muted">The charts show the {analytics.totals.length} most frequent, and leave out {analytics.groups_omitted}.</p>}
    </>
  )
}
