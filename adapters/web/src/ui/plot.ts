import uPlot from 'uplot'
import { date } from '../lib/format'

export interface Series {
  label: string
  values: (number | null)[]
  /** The name of a colour in the style sheet. */
  colour: string
}

export interface Drawing {
  /** The start of each step, in milliseconds. */
  times: number[]
  step: number
  series: Series[]
  kind: 'bars' | 'lines'
  format: (value: number) => string
  /** For counts, which have no half. */
  whole?: boolean
  /** Values above it run off the chart. */
  ceiling?: number
}

export const palette = ['--series-1', '--series-2', '--series-3', '--series-4', '--series-5', '--series-6']

/** Each bar is drawn from the floor to its running total, the tallest first. */
function stacked(series: Series[]): Series[] {
  const totals: number[] = []
  return series.map((one) => ({ ...one, values: one.values.map((value, i) => (totals[i] = (totals[i] ?? 0) + (value ?? 0)) || null) })).reverse()
}

const wholeSteps = Array.from({ length: 15 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat()

export function draw(into: HTMLElement, { times, step, series, kind, format, whole, ceiling }: Drawing, onCursor: (index: number | null) => void): uPlot {
  const style = getComputedStyle(into)
  const colour = (name: string) => style.getPropertyValue(name)
  const drawn = kind === 'bars' ? stacked(series) : series
  const axis = { stroke: colour('--muted'), font: `11px ${style.fontFamily}`, ticks: { show: false } }
  const start = times[0] ?? 0
  const bars = uPlot.paths.bars?.({ size: [0.74, 28, 1] })
  return new uPlot(
    {
      width: into.clientWidth,
      height: into.clientHeight,
      ms: 1,
      padding: [8, 8, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
      scales: {
        x: { range: [start, start + times.length * step] },
        y: { range: (_, min, max) => [Math.min(0, min * 1.08), max > 0 ? (ceiling ?? max) * 1.08 : 1] },
      },
      axes: [
        { ...axis, size: 24, gap: 4, space: 64, grid: { show: false }, values: (_, ticks) => ticks.map((at) => date(at, date(at, 'time') === '00:00' ? 'day' : 'time')) },
        { ...axis, size: 50, gap: 4, space: 34, incrs: whole ? wholeSteps : undefined, grid: { stroke: colour('--line'), width: 1 }, values: (_, ticks) => ticks.map(format) },
      ],
      series: [
        {},
        ...drawn.map(({ colour: name }): uPlot.Series =>
          kind === 'bars'
            ? { fill: colour(name), width: 0, paths: bars, points: { show: false } }
            : { stroke: colour(name), width: 1.5, points: { show: false, size: 4, fill: colour(name), filter: alone } },
        ),
      ],
      hooks: { setCursor: [(plot) => onCursor(plot.cursor.idx ?? null)] },
    },
    [times.map((time) => time + step / 2), ...drawn.map(({ values }) => values)],
    into,
  )
}

/** A value with no neighbour makes no line, so it gets a dot. */
function alone(plot: uPlot, series: number): number[] {
  const values = Array.from(plot.data[series] ?? [])
  return values.flatMap((value, i) => (value != null && values[i - 1] == null && values[i + 1] == null ? [i] : []))
}
