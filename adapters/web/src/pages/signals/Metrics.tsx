import { useMemo, type ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages, useRead } from '../../api/hooks'
import { compact, plural } from '../../lib/format'
import { isObject, oneLine } from '../../lib/json'
import { spread, stepsOf, stepWindow, usePeriod, type Period } from '../../lib/period'
import { useView } from '../../lib/search'
import { Chart } from '../../ui/Chart'
import { Options, RangeSelect, ViewSelect, type Choices } from '../../ui/Controls'
import { Time, TraceLink } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { PagedTable } from '../../ui/PagedTable'
import { palette, type Drawing } from '../../ui/plot'
import { Empty, Loaded } from '../../ui/States'
import type { Column } from '../../ui/Table'

type Point = Schema<'Metric'>
const labelsOf = (point: Point) => Object.entries(isObject(point.labels) ? point.labels : {})

const columns: Column<Point>[] = [
  { header: 'Time', width: 140, cell: (point) => <Time at={point.timestamp} /> },
  { header: 'Labels', from: 'tablet', cell: (point) => labelsOf(point).map(([name, value]) => `${name}=${oneLine(value)}`).join('  ·  ') },
  { header: 'Value', numeric: true, wrap: true, cell: ({ histogram, value }) => (histogram ? `${compact(histogram.sum)} in ${plural(histogram.count, 'observation')}` : String(value)) },
  { header: 'Trace', numeric: true, width: 86, cell: (point) => <TraceLink id={point.trace_id} span={point.span_id} /> },
]

export default function Metrics(): ReactNode {
  const [view] = useView()
  const names = useRead(api.listMetricNames, {})
  return (
    <Page title="Metrics">
      <Loaded query={names}>
        {({ items }) => (items[0] ? <Metric names={items} name={view.name ?? items[0]} /> : <div className="card"><Empty title="No metrics">Counters, gauges and histograms that are sent by OTLP show here.</Empty></div>)}
      </Loaded>
    </Page>
  )
}

function Metric({ names, name }: { names: string[]; name: string }): ReactNode {
  const [view, setView] = useView()
  const period = usePeriod(view, '7d')
  const series = useRead(api.getMetricSeries, { query: { ...period.window, name, step: String(period.step / 1000), group_by: view.by } })
  const points = usePages(api.listMetrics, { query: { ...period.window, name } })
  const groupings = new Set([view.by ?? '', ...points.items.flatMap((point) => labelsOf(point).map(([label]) => label)), 'service_name', 'environment', 'release'])
  groupings.delete('')
  return (
    <>
      <div className="row">
        <select className="grow" aria-label="Metric" value={name} onChange={(event) => setView({ name: event.target.value, by: undefined })}>
          <Options choices={[...new Set([...names, name])].map((one) => [one, one])} />
        </select>
        <ViewSelect name="by" label="Split the chart" choices={[['', 'One series'], ...[...groupings].sort().map((by): Choices[0] => [by, `By ${by}`])]} />
        <RangeSelect fallback="7d" />
      </div>
      <Loaded query={series}>{(data) => data.items.length > 0 && <Plot data={data} period={period} />}</Loaded>
      <PagedTable label="Points" columns={columns} pages={points} rowKey={(point) => point.id} empty={<Empty title="No points in this period" />} />
    </>
  )
}

function Plot({ data: { name, items }, period }: { data: Schema<'SeriesList'>; period: Period }): ReactNode {
  const [, setView] = useView()
  const drawing = useMemo((): Drawing => {
    const times = stepsOf(period)
    const size = ({ points }: Schema<'Series'>) => points.reduce((sum, point) => sum + Math.abs(point.value), 0)
    const series = items.toSorted((a, b) => size(b) - size(a)).slice(0, palette.length).map(({ group, points }, i) => ({
      label: group ?? (items.length > 1 ? 'None' : name),
      colour: palette[i] ?? '--muted',
      values: spread(times, points, (point) => point.value),
    }))
    return { times, step: period.step, series, kind: items[0]?.kind === 'counter' ? 'bars' : 'lines', format: compact }
  }, [items, name, period])
  const { kind, unit } = items[0] ?? {}
  const title = `${name}: ${kind === 'counter' ? 'increase' : 'mean'}${unit && unit !== '1' ? `, in ${unit}` : ''}`
  return (
    <>
      <Chart title={title} drawing={drawing} hint="Click to zoom in" onPick={(start) => setView(stepWindow(period, start))} />
      {items.length > palette.length && <p className="muted">The chart shows the {palette.length} largest of {items.length} series.</p>}
    </>
  )
}
