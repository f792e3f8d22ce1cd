import { Link, useParams } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages, useRead } from '../../api/hooks'
import { compact, count, none, percent } from '../../lib/format'
import { RangeSelect } from '../../ui/Controls'
import { DeleteButton } from '../../ui/DeleteButton'
import { Meter } from '../../ui/Labels'
import { Card, Facts, Page } from '../../ui/Page'
import { Loaded } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { ObjectiveEditor } from './Editors'
import { aboutObjective } from './measures'
import { budgetTone, Notices, poll, searchOf, State } from './parts'
import { Watched } from './Watched'

function Rate({ rate, window, limit }: { rate: number | null; window: string; limit: number }): ReactNode {
  return <><b className={Number(rate) > limit ? 'bad' : undefined}>{rate === null ? none : `${compact(rate)}×`}</b> <small>over {window}</small></>
}

const burnColumns: Column<Schema<'BurnRate'>>[] = [
  { header: 'Short window', cell: ({ short, short_window, limit }) => <Rate rate={short} window={short_window} limit={limit} /> },
  { header: 'Long window', cell: ({ long, long_window, limit }) => <Rate rate={long} window={long_window} limit={limit} /> },
  { header: 'Fires above', numeric: true, cell: ({ limit }) => `${compact(limit)}×` },
]

export default function ObjectivePage(): ReactNode {
  const { id } = useParams({ from: '/objectives/$id' })
  const path = { objective_id: id }
  const query = useRead(api.getObjective, { path }, { poll })
  const notices = usePages(api.listObjectiveNotices, { path }, { poll })
  const objective = query.data
  const actions = objective && (
    <>
      <RangeSelect fallback="7d" />
      <Link className="button" to="/traces" search={{ ...searchOf(objective.filter), status: 'error' }}>Its failed traces</Link>
      {objective.max_duration_ms && <Link className="button" to="/traces" search={{ ...searchOf(objective.filter), min_duration_ms: String(objective.max_duration_ms) }}>Its slow traces</Link>}
      {objective.source === 'api' && <ObjectiveEditor objective={objective} />}
      {objective.source === 'api' && <DeleteButton what="objective" backTo="/monitors" remove={() => api.deleteObjective({ path })}>Its history goes with it.</DeleteButton>}
    </>
  )
  return (
    <Page title={objective?.name ?? 'Objective'} parent={<Link to="/monitors">Monitors</Link>} badge={objective && <State of={objective} />} about={objective && <Text>{aboutObjective(objective)}</Text>} actions={actions}>
      <Loaded query={query}>
        {({ attained, budget_left, traces, bad_traces, burn_rates, webhook_host, filter, target }) => (
          <>
            <Facts look="tiles" facts={[
              ['Error budget left', <>{percent(Math.max(0, budget_left))}<Meter share={budget_left} tone={budgetTone(budget_left)} /></>, budget_left < 0 && `overspent by ${percent(-budget_left)}`],
              ['Attained', percent(attained), `${count(bad_traces)} bad of ${count(traces)}`],
              ['Notices go to', webhook_host ?? 'This page only'],
            ]} />
            <Watched metric="error_rate" filter={filter} limit={1 - target} />
            <div className="columns top">
              <Card title="Burn rate" flush aside={<small>At 1× the budget lasts the period. Both windows must be above the limit.</small>}><Table label="Burn rates" columns={burnColumns} rows={burn_rates} /></Card>
              <Notices pages={notices} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  )
}
