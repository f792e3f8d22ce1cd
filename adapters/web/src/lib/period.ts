import { useMemo } from 'react'
import type { Search } from './search'

const minute = 60_000
const hour = 60 * minute
const day = 24 * hour

export const ranges: Record<string, { label: string; length: number }> = {
  '1h': { label: 'Last hour', length: hour },
  '24h': { label: 'Last 24 hours', length: day },
  '7d': { label: 'Last 7 days', length: 7 * day },
  '30d': { label: 'Last 30 days', length: 30 * day },
  '90d': { label: 'Last 90 days', length: 90 * day },
}

// From half a day up the steps are whole hours, which the store's rollups answer.
const steps = [minute, 2 * minute, 5 * minute, 10 * minute, hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour, day, 7 * day]
const mostSteps = 90

export interface Period {
  /** What to ask the API for. */
  window: { from?: string; to?: string }
  start: number
  end: number
  /** In milliseconds, for a chart of the period. */
  step: number
}

export const iso = (ms: number): string => new Date(ms).toISOString().replace('.000', '')

export function resolvePeriod({ range, from, to }: Search, now = Date.now()): Period {
  const end = Date.parse(to ?? '') || now
  const length = end - Date.parse(from ?? '') || ranges[range ?? '']?.length
  const shown = Math.max(length || 7 * day, minute)
  const step = steps.find((size) => shown / size <= mostSteps) ?? Math.ceil(shown / mostSteps / day) * day
  const start = Math.floor((end - shown) / step) * step
  return { window: { from: from ?? (length ? iso(start) : undefined), to }, start, end, step }
}

/** For a link that keeps the period, and nothing else, of a view. */
export const periodOf = ({ range, from, to }: Search): Search => ({ range, from, to })

/** The period stands still while the view is open, so that a list does not reload under its reader. */
export function usePeriod({ range, from, to }: Search, fallback?: string): Period {
  return useMemo(() => resolvePeriod({ range: range ?? fallback, from, to }), [range, fallback, from, to])
}

/** The window of the step that begins at a moment. */
export const stepWindow = ({ step }: Period, start: number): Search => ({ from: iso(start), to: iso(start + step) })

export function stepsOf({ start, end, step }: Period): number[] {
  return Array.from({ length: Math.max(1, Math.ceil((end - start) / step)) }, (_, i) => start + i * step)
}

/** One value for each step, from rows that leave the empty steps out. */
export function spread<Row extends { timestamp?: string }>(times: number[], rows: Row[], read: (row: Row) => number | null): (number | null)[] {
  const values = new Map(rows.map((row) => [Date.parse(row.timestamp ?? ''), read(row)]))
  return times.map((time) => values.get(time) ?? null)
}
