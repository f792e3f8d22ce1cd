import { Link, useParams } from '@tanstack/react-router'
import { useMemo, type ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useRead } from '../../api/hooks'
import { capital, count, money, percent, signed } from '../../lib/format'
import { iso, periodOf, spread, stepsOf, stepWindow, usePeriod, type Period } from '../../lib/period'
import { useView } from '../../lib/search'
import { Chart } from '../../ui/Chart'
import { RangeSelect } from '../../ui/Controls'
import { Badge, Time } from '../../ui/Labels'
import { Card, Facts, Page } from '../../ui/Page'
import type { Drawing } from '../../ui/plot'
import { Empty, Loaded } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { Text } from '../../ui/Text'

const columns: Column<Schema<'ThemeExample'>>[] = [
  { header: 'Note', wrap: true, cell: ({ trace_id: id, text }) => <Link className="main" to="/traces/$id" params={{ id }}><Text>{text}</Text></Link> },
  { header: 'Written', numeric: true, width: 160, from: 'tablet', cell: ({ timestamp }) => <Time at={timestamp} /> },
]

export default function ThemePage(): ReactNode {
  const { id: theme_id } = useParams({ from: '/themes/$id' })
  const [view] = useView()
  const period = usePeriod(view)
  const query = useRead(api.getTheme, { path: { theme_id }, query: period.window })
  const theme = query.data
  return (
    <Page title={theme?.label ?? 'Theme'} parent={<Link to="/themes" search={{ ...periodOf(view), tab: theme?.aspect }}>Themes</Link>} badge={theme && <Badge>{capital(theme.aspect)}</Badge>} actions={<RangeSelect />}>
      <Loaded query={query}>{(data) => <Body theme={data} period={period} />}</Loaded>
    </Page>
  )
}

function Body({ theme: { id, size, share, error_rate, cost_usd, trend }, period }: { theme: Schema<'Theme'>; period: Period }): ReactNode {
  const path = { theme_id: id }
  const history = useRead(api.listThemeHistory, { path, query: { ...period.window, from: period.window.from ?? iso(period.start), step: String(period.step / 1000) } })
  const examples = useRead(api.listThemeExamples, { path, query: { ...period.window, limit: 20 } })
  return (
    <>
      <Facts look="tiles" facts={[
        ['Notes', count(size)],
        ['Share', percent(share), `${signed(trend, (part) => count(part * 100))} points from the earlier half`],
        ['Failed', percent(error_rate)],
        ['Cost', money(cost_usd)],
      ]} />
      <Loaded query={history}>{({ items }) => <Growth points={items} period={period} />}</Loaded>
      <Card title="Most typical notes" flush>
        <Loaded query={examples}>{({ items }) => (items.length > 0 ? <Table label="Examples" columns={columns} rows={items} /> : <Empty title="None in this period" />)}</Loaded>
      </Card>
    </>
  )
}

function Growth({ points, period }: { points: Schema<'ThemePoint'>[]; period: Period }): ReactNode {
  const [, setView] = useView()
  const drawing = useMemo((): Drawing => {
    const times = stepsOf(period)
    const rows = points.map((point) => ({ ...point, timestamp: point.at }))
    const series = [
      { label: 'Succeeded', colour: '--series-1', values: spread(times, rows, ({ size, errors }) => size - errors) },
      { label: 'Failed', colour: '--series-bad', values: spread(times, rows, ({ errors }) => errors) },
    ]
    return { times, step: period.step, series, kind: 'bars', format: count, whole: true }
  }, [points, period])
  return <Chart title={period.window.from ? 'Notes' : 'Notes in the last 7 days'} drawing={drawing} hint="Click to zoom in" onPick={(start) => setView(stepWindow(period, start))} />
}
