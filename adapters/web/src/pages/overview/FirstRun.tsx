import { Link, useNavigate } from '@tanstack/react-router'
import type { ReactNode } from 'react'
import { api } from '../../api'
import { useOnChange, useRead } from '../../api/hooks'
import { hasKeys } from '../../api/keys'
import { useView } from '../../lib/search'
import { Snippet } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { Failure } from '../../ui/States'
import { Tabs } from '../../ui/Tabs'
import { Text } from '../../ui/Text'
import { snippetsFor } from './snippets'

export default function FirstRun(): ReactNode {
  const [view, setView] = useView()
  const navigate = useNavigate()
  const latest = useRead(api.listTraces, { query: { limit: 1 } }, { poll: 1000 })
  const home = useRead(api.getCapabilities, {}).data?.default_project
  const others = useRead(api.listProjects, {}, { poll: 3000 }).data?.items.filter(({ name }) => name !== (view.project ?? home)) ?? []
  const id = latest.data && (latest.data.items[0]?.trace_id ?? '')
  // Only a project's first trace moves the page on: a busy one would never let it be read.
  useOnChange(id === undefined ? undefined : String(id !== ''), () => id && void navigate({ to: '/traces/$id', params: { id } }))
  const tabs = snippetsFor({ endpoint: location.origin, project: view.project === home ? undefined : view.project, keyed: hasKeys() }).map(({ label, about, steps }) => ({
    id: label.toLowerCase(),
    label,
    content: (
      <div className="stack">
        <p className="muted">{about}</p>
        {steps.map(([name, code]) => <Snippet key={name} label={`${label}: ${name}`} code={code} />)}
      </div>
    ),
  }))
  return (
    <Page className="narrow" title={id ? 'Send traces' : 'Send your first trace'} about="Send with an mcpd SDK, with OpenTelemetry, or by hand.">
      {latest.error ? (
        <Failure error={latest.error} retry={() => void latest.refetch()} />
      ) : (
        id === '' && <p className="notice" role="status"><i className="pulse" /><span>Listening. This page opens the first trace that arrives.</span></p>
      )}
      <div className="card tabbed"><Tabs label="Language" tabs={tabs} value={view.tab} onChange={(tab) => setView({ tab }, { replace: true })} /></div>
      {id === '' && others.length > 0 && (
        <p className="row muted">
          Other projects have data:
          {others.slice(0, 12).map(({ name }) => <Link key={name} to="/" search={{ project: name }}><Text>{name}</Text></Link>)}
        </p>
      )}
      {id === '' && <p className="muted">To look around first, stop the daemon and run <code>mcpd demo</code>, which serves a week of made-up traffic.</p>}
    </Page>
  )
}
