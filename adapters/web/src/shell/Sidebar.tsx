import { Link, useNavigate, type LinkProps } from '@tanstack/react-router'
import { Activity, BellRing, ChartColumn, CirclePlay, ClipboardList, Database, FlaskConical, Gauge, KeyRound, ListTree, Menu, MessagesSquare, Plug, ScrollText, Shapes, ShieldCheck, Users, Workflow, type LucideIcon } from 'lucide-react'
import { useState, useSyncExternalStore, type ReactNode } from 'react'
import { api, type Schema } from '../api'
import { useRead } from '../api/hooks'
import { forgetKeys, hasKeys, watchKeys } from '../api/keys'
import { useView } from '../lib/search'
import { Options } from '../ui/Controls'
import logo from './logo.svg'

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
  const [open, setOpen] = useState(false)
  const keysHeld = useSyncExternalStore(watchKeys, hasKeys)
  return (
    <header className={`sidebar ${open ? 'open' : ''}`}>
      <Link to="/" className="brand"><img src={logo} alt="" />mcpd</Link>
      {capabilities && <ProjectPicker fallback={capabilities.default_project} />}
      <button className="icon menu" aria-label="Menu" aria-expanded={open} onClick={() => setOpen(!open)}><Menu aria-hidden /></button>
      <nav aria-label="Pages" onClick={() => setOpen(false)}>
        {Object.entries(sections).map(([heading, links]) => (
          <div key={heading} role="group" aria-label={heading}>
            <span aria-hidden>{heading}</span>
            {links.map(([to, label, Icon]) => <Link key={to} to={to} activeOptions={{ exact: to === '/', includeSearch: false }}><Icon aria-hidden />{label}</Link>)}
          </div>
        ))}
        <div className="foot">
          <Link to="/start"><Plug aria-hidden />Send traces</Link>
          {keysHeld && <button onClick={forgetKeys}><KeyRound aria-hidden />Forget keys</button>}
          {capabilities && <small className="clip" title={capabilities.version}>{capabilities.backend} · {capabilities.version}</small>}
        </div>
      </nav>
    </header>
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
