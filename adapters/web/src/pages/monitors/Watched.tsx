import { useNavigate } from '@tanstack/react-router'
import { useMemo, type ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useRead } from '../../api/hooks'
import { tokens } from '../../lib/format'
import { spread, stepsOf, stepWindow, usePeriod, type Period } from '../../lib/period'
import { useView } from '../../lib/search'
import { Chart } from '../../ui/Chart'
import type { Drawing } from '../../ui/plot'
import { Loaded } from '../../ui/States'
import { counted, type Tally } from '../overview/tally'
import { measures } from './measures'
import { searchOf } from './parts'

interface Watch {
  metric: Exclude<Schema<'Monitor'>['metric'], 'mean_score'>
  filter: Schema<'TraceFilter'>
  limit: number
  percentile?: number | null
}

function drawingOf({ metric, limit, percentile }: Watch, tallies: Tally[], period: Period): Drawing {
  const times = stepsOf(period)
  const { label, format } = measures[metric]
  const charted = Number(percentile) < 75 ? 50 : Number(percentile) < 97 ? 95 : 99
  const values = spread(times, tallies, (tally) => ({
    error_rate: tally.errors / counted(tally), latency: tally[`p${charted}_ms`], cost: tally.cost_usd, tokens: tokens(tally.usage), trace_count: counted(tally),
  })[metric])
  const series = [{ label: metric === 'latency' ? `p${charted}` : label, colour: '--series-1', values }]
  // A sum's threshold is for the monitor's window, which a step of the chart is not.
  if (metric !== 'error_rate' && metric !== 'latency') return { times, step: period.step, format, series, kind: 'bars', whole: metric !== 'cost' }
  return { times, step: period.step, format, series: [...series, { label: 'Limit', colour: '--series-bad', values: times.map(() => limit) }], kind: 'lines' }
}

/** What an alert watches, over the chosen period. */
export function Watched({ metric, filter, limit, percentile }: Watch): ReactNode {
  const [view] = useView()
  const navigate = useNavigate()
  const period = usePeriod(view, '7d')
  const query = useRead(api.getAnalytics, { query: { ...filter, ...period.window, step: String(period.step / 1000) } })
  const tallies = query.data?.items
  const drawing = useMemo(() => drawingOf({ metric, filter, limit, percentile }, tallies ?? [], period), [metric, filter, limit, percentile, tallies, period])
  const open = (start: number) => void navigate({ to: '/traces', search: { ...searchOf(filter), ...stepWindow(period, start) } })
  return <Loaded query={query}>{() => <Chart title={measures[metric].label} drawing={drawing} onPick={open} />}</Loaded>
}
