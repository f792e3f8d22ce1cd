import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useProject, useRead } from '../../api/hooks'
import { percent } from '../../lib/format'
import { Meter, Time } from '../../ui/Labels'
import { Card, Page } from '../../ui/Page'
import { Empty, Loaded } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { MonitorEditor, ObjectiveEditor } from './Editors'
import { aboutMonitor, aboutObjective, measures } from './measures'
import { budgetTone, poll, State } from './parts'

const monitorColumns: Column<Schema<'Monitor'>>[] = [
  { header: 'State', width: 76, cell: (monitor) => <State of={monitor} /> },
  { header: 'Monitor', cell: ({ id, name }) => <Link className="main" to="/monitors/$id" params={{ id }}><Text>{name}</Text></Link> },
  { header: 'Fires on', from: 'tablet', wrap: true, cell: (monitor) => <span className="muted"><Text>{aboutMonitor(monitor)}</Text></span> },
  { header: 'Now', numeric: true, width: 90, cell: ({ metric, value }) => measures[metric].format(value) },
  { header: 'Last notice', numeric: true, width: 160, from: 'desktop', cell: ({ since }) => <Time at={since} /> },
]

const objectiveColumns: Column<Schema<'Objective'>>[] = [
  { header: 'State', width: 76, cell: (objective) => <State of={objective} /> },
  { header: 'Objective', cell: ({ id, name }) => <Link className="main" to="/objectives/$id" params={{ id }}><Text>{name}</Text></Link> },
  { header: 'Target', from: 'tablet', wrap: true, cell: (objective) => <span className="muted"><Text>{aboutObjective(objective)}</Text></span> },
  { header: 'Attained', numeric: true, width: 90, from: 'desktop', cell: ({ attained }) => percent(attained) },
  { header: 'Budget left', numeric: true, width: 160, cell: ({ budget_left }) => <>{budget_left < 0 ? 'Spent' : percent(budget_left)}<Meter share={budget_left} tone={budgetTone(budget_left)} /></> },
]

export default function Monitors(): ReactNode {
  // With no project named, these lists hold those of every project.
  const query = { project: useProject() }
  const monitors = useRead(api.listMonitors, { query }, { poll })
  const objectives = useRead(api.listObjectives, { query }, { poll })
  return (
    <Page title="Monitors" actions={<><ObjectiveEditor /><MonitorEditor /></>}>
      <Card title="Thresholds" flush>
        <Loaded query={monitors}>
          {({ items }) => (items.length > 0 ? <Table label="Monitors" columns={monitorColumns} rows={items} /> : <Empty title="No monitors">A monitor sends one notice when a figure crosses its threshold, and one when it recovers.</Empty>)}
        </Loaded>
      </Card>
      <Card title="Objectives" flush>
        <Loaded query={objectives}>
          {({ items }) => (items.length > 0 ? <Table label="Objectives" columns={objectiveColumns} rows={items} /> : <Empty title="No objectives">An objective is a share of traces that must be good. It fires when its error budget is being spent too fast.</Empty>)}
        </Loaded>
      </Card>
    </Page>
  )
}
