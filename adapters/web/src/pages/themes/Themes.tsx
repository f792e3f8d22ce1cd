import { Link } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useRead } from '../../api/hooks'
import { capital, count, money, none, percent, plural, signed } from '../../lib/format'
import { periodOf, usePeriod } from '../../lib/period'
import { useView } from '../../lib/search'
import { RangeSelect } from '../../ui/Controls'
import { Meter } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { Empty, Loaded } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { Tabs } from '../../ui/Tabs'
import { Text } from '../../ui/Text'
import { Flow } from './Flow'

const columns: Column<Schema<'Theme'>>[] = [
  { header: 'Theme', wrap: true, cell: ({ id, label }) => <Link className="main" to="/themes/$id" params={{ id }} search={periodOf}><Text>{label}</Text></Link> },
  { header: 'Notes', numeric: true, width: 64, cell: ({ size }) => count(size) },
  { header: 'Share', numeric: true, width: 130, from: 'tablet', cell: ({ share }) => <>{percent(share)}<Meter share={share} /></> },
  { header: 'Trend', numeric: true, width: 90, from: 'tablet', cell: ({ trend }) => (Math.abs(trend) < 0.005 ? none : signed(trend, (share) => `${count(share * 100)} pts`)) },
  { header: 'Failed', numeric: true, width: 72, cell: ({ error_rate }) => <span className={Number(error_rate) >= 0.1 ? 'bad' : undefined}>{percent(error_rate)}</span> },
  { header: 'Cost', numeric: true, width: 92, from: 'tablet', cell: ({ cost_usd }) => money(cost_usd) },
]

export default function Themes(): ReactNode {
  const [view, setView] = useView()
  const aspects = ['goal', 'behavior', 'outcome', 'sentiment'].map((aspect) => ({ id: aspect, label: `${capital(aspect)}s`, content: <List aspect={aspect} /> }))
  return (
    <Page title="Themes" about="What the traces are about: notes on each trace, grouped by their wording." actions={<RangeSelect />}>
      <Tabs label="Aspect" value={view.tab} onChange={(tab) => setView({ tab }, { replace: true })} tabs={[...aspects, { id: 'flow', label: 'Flow', content: <Flow /> }]} />
    </Page>
  )
}

function List({ aspect }: { aspect: string }): ReactNode {
  const [view] = useView()
  const themes = useRead(api.listThemes, { query: { ...usePeriod(view).window, aspect } })
  return (
    <Loaded query={themes}>
      {({ items, notes, ungrouped }) => (
        <div className="stack">
          <div className="card flush">
            {items.length > 0 ? <Table label="Themes" columns={columns} rows={items} /> : (
              <Empty title="No themes">Themes form once several notes are alike. Send notes with your traces, or set <code>--notes-url</code> and a model writes them.</Empty>
            )}
          </div>
          {ungrouped > 0 && <p className="muted">In no theme: {count(ungrouped)} of {plural(notes, 'note')}.</p>}
        </div>
      )}
    </Loaded>
  )
}
