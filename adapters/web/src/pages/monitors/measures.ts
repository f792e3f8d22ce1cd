import type { Schema } from '../../api'
import { compact, count, decimal, duration, money, percent } from '../../lib/format'
import { oneLine } from '../../lib/json'

type Monitor = Schema<'Monitor'>

interface Measure {
  label: string
  unit: string
  format: (value: number | null) => string
}

export const measures: Record<Monitor['metric'], Measure> = {
  error_rate: { label: 'Error rate', unit: '%', format: percent },
  latency: { label: 'Latency', unit: 'ms', format: duration },
  cost: { label: 'Cost', unit: '$', format: money },
  tokens: { label: 'Tokens', unit: 'tokens', format: compact },
  trace_count: { label: 'Traces', unit: 'traces', format: count },
  mean_score: { label: 'Mean score', unit: '0 to 1', format: decimal },
}

export const aboutFilter = (filter: Schema<'TraceFilter'>): string => Object.entries(filter).map(([name, value]) => `${name} = ${oneLine(value)}`).join(', ')

const where = (filter: Schema<'TraceFilter'>) => (aboutFilter(filter) ? `, where ${aboutFilter(filter)}` : '')

export function aboutMonitor({ metric, percentile, score_name, condition, threshold, window, filter }: Monitor): string {
  const { label, format } = measures[metric]
  const which = metric === 'latency' ? ` (p${percentile})` : score_name ? ` (${score_name})` : ''
  return `${label}${which} ${condition} ${format(threshold)} over ${window}${where(filter)}`
}

/** Exact, where a rounded 99.95% would read as 100%. */
export const toPercent = (share: number): number => Number((share * 100).toPrecision(12))
export const fromPercent = (text = ''): number => Number((Number(text) / 100).toPrecision(12))

export const aboutObjective = ({ target, period, max_duration_ms, filter }: Schema<'Objective'>): string =>
  `${toPercent(target)}% of traces succeed${max_duration_ms ? ` within ${duration(max_duration_ms)}` : ''} over ${period}${where(filter)}`
