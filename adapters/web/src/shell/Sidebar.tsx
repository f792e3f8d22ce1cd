import { Link, useNavigate, type LinkProps } from '@tanstack/react-router'
import { Activity, BellRing, ChartColumn, CirclePlay, ClipboardList, Database, FlaskConical, Gauge, KeyRound, ListTree, MessagesSquare, Plug, ScrollText, Shapes, ShieldCheck, Users, Workflow, type LucideIcon } from 'lucide-react'
import { useSyncExternalStore, type ReactNode } from 'react'
import { api, type Schema } from '../api'
import { useRead } from '../api/hooks'
import { forgetKeys, hasKeys, watchKeys } from '../api/keys'
import { useView } from '../lib/search'
import { Options } from '../ui/Controls'
import { NavGroup, SidebarFrame } from './Frame'

const sections: Record<string, [LinkProps['to'], string, LucideIcon][]> = {
  Observe: [
    ['/', 'Overview', ChartColumn],
    ['/traces', 'Traces', ListTree],
    ['/sessions', 'Sessions', MessagesSquare],
    ['/users', 'Users', Users],
    ['/logs', 'Logs', ScrollText],
    ['/series', 'Metrics', Activity],
  ],
  Improve: [
    ['/datasets', 'Datasets', Database],
    ['/experiments', 'Experiments', FlaskConical],
    ['/scoring', 'Scoring', Gauge],
    ['/monitors', 'Monitors', BellRing],
    ['/themes', 'Themes', Shapes],
  ],
  Execute: [
    ['/runs', 'Runs', CirclePlay],
    ['/workflows', 'Workflows', Workflow],
  ],
  Govern: [
    ['/privacy', 'Privacy', ShieldCheck],
    ['/audit', 'Audit', ClipboardList],
  ],
}

export function Sidebar({ capabilities }: { capabilities?: Schema<'Capabilities'> }): ReactNode {
  const keysHeld = useSyncExternalStore(watchKeys, hasKeys)
  return (
    <SidebarFrame brand={(logo) => <><Link to="/" className="brand">{logo}mcpd</Link>{capabilities && <ProjectPicker fallback={capabilities.default_project} />}</>}>
      {Object.entries(sections).map(([heading, links]) => (
        <NavGroup key={heading} heading={heading}>
          {links.map(([to, label, Icon]) => <Link key={to} to={to} activeOptions={{ exact: to === '/', includeSearch: false }}><Icon aria-hidden />{label}</Link>)}
        </NavGroup>
      ))}
      <div className="foot">
        <Link to="/start"><Plug aria-hidden />Send traces</Link>
        {keysHeld && <button onClick={forgetKeys}><KeyRound aria-hidden />Forget keys</button>}
        {capabilities && <small className="clip" title={capabilities.version}>{capabilities.backend} · {capabilities.version}</small>}
      </div>
    </SidebarFrame>
  )
}

function ProjectPicker({ fallback }: { fallback: string }): ReactNode {
  const [{ project = fallback }] = useView()
  const navigate = useNavigate()
  const projects = useRead(api.listProjects, {}, { poll: 15_000 })
  const names = new Set([project, fallback, ...(projects.data?.items.map(({ name }) => name) ?? [])])
  return (
    <select aria-label="Project" value={project} onChange={(event) => void navigate({ to: '/', search: { project: event.target.value } })}>
      <Options choices={[...names].sort().map((name) => [name, name])} />
    </select>
  )
}
