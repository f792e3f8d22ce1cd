import { Link, Navigate } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api } from '../../api'
import { useRead } from '../../api/hooks'
import { usePeriod } from '../../lib/period'
import { useView } from '../../lib/search'
import { RangeSelect, ViewSelect } from '../../ui/Controls'
import { Page } from '../../ui/Page'
import { Empty, Loaded } from '../../ui/States'
import { Breakdown } from './Breakdown'
import { Headline } from './Headline'
import { Trends } from './Trends'

export default function Overview(): ReactNode {
  const [view] = useView()
  const period = usePeriod(view, '7d')
  const query = { ...period.window, step: String(period.step / 1000) }
  const whole = useRead(api.getAnalytics, { query })
  const split = useRead(api.getAnalytics, { query: { ...query, group_by: view.by, limit: 6 } }, { enabled: Boolean(view.by) })
  const latest = useRead(api.listTraces, { query: { limit: 1 } }, { enabled: whole.data?.items.length === 0 })
  if (whole.data?.items.length === 0 && latest.data?.items.length === 0 && !latest.isFetching) return <Navigate to="/start" replace />
  const actions = (
    <>
      <ViewSelect name="by" label="Split the charts" choices={[['', 'All traces'], ['model', 'By model'], ['tool', 'By tool'], ['release', 'By release'], ['name', 'By name'], ['environment', 'By environment']]} />
      <RangeSelect fallback="7d" />
    </>
  )
  return (
    <Page title="Overview" actions={actions}>
      <Loaded query={whole}>
        {({ totals: [total] }) =>
          total ? (
            <>
              <Headline total={total} period={period} />
              <Loaded query={view.by ? split : whole}>{(analytics) => <Trends analytics={analytics} period={period} by={view.by} />}</Loaded>
              <div className="columns top">
                <Breakdown by="model" title="Models" period={period} />
                <Breakdown by="tool" title="Tools" period={period} />
                <Breakdown by="name" title="Agents" period={period} />
                <Breakdown by="release" title="Releases" period={period} />
              </div>
            </>
          ) : (
            <div className="card"><Empty title="No traces in this period">Choose a longer one, or see <Link to="/traces">all traces</Link>.</Empty></div>
          )
        }
      </Loaded>
    </Page>
  )
}
