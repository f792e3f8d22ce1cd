import { Link, useParams } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api } from '../../api'
import { usePages, useRead } from '../../api/hooks'
import { RangeSelect } from '../../ui/Controls'
import { DeleteButton } from '../../ui/DeleteButton'
import { Facts, Page } from '../../ui/Page'
import { Loaded } from '../../ui/States'
import { Text } from '../../ui/Text'
import { MonitorEditor } from './Editors'
import { aboutMonitor, measures } from './measures'
import { Notices, poll, searchOf, State } from './parts'
import { Watched } from './Watched'

export default function MonitorPage(): ReactNode {
  const { id } = useParams({ from: '/monitors/$id' })
  const path = { monitor_id: id }
  const query = useRead(api.getMonitor, { path }, { poll })
  const notices = usePages(api.listMonitorNotices, { path }, { poll })
  const monitor = query.data
  const actions = monitor && (
    <>
      {monitor.metric !== 'mean_score' && <RangeSelect fallback="7d" />}
      <Link className="button" to="/traces" search={{ score_name: monitor.score_name ?? undefined, ...searchOf(monitor.filter) }}>Its traces</Link>
      {monitor.source === 'api' && <MonitorEditor monitor={monitor} />}
      {monitor.source === 'api' && <DeleteButton what="monitor" backTo="/monitors" remove={() => api.deleteMonitor({ path })}>Its history goes with it.</DeleteButton>}
    </>
  )
  return (
    <Page title={monitor?.name ?? 'Monitor'} parent={<Link to="/monitors">Monitors</Link>} badge={monitor && <State of={monitor} />} about={monitor && <Text>{aboutMonitor(monitor)}</Text>} actions={actions}>
      <Loaded query={query}>
        {({ metric, value, window, threshold, condition, webhook_host, source, filter, percentile }) => (
          <>
            <Facts look="tiles" facts={[
              ['Now', measures[metric].format(value), value === null ? `too few traces in the last ${window}` : `over the last ${window}`],
              [`Fires ${condition}`, measures[metric].format(threshold), source === 'config' && 'set in the config file'],
              ['Notices go to', webhook_host ?? 'This page only'],
            ]} />
            {metric !== 'mean_score' && <Watched metric={metric} filter={filter} limit={threshold} percentile={percentile} />}
            <Notices pages={notices} />
          </>
        )}
      </Loaded>
    </Page>
  )
}
