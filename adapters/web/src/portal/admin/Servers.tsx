import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { Field } from '../../ui/Dialog'
import { Badge } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { Empty } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Action } from '../Action'
import { at, call, useList } from '../api'
import { Listed } from '../parts'
import type { Fields } from '../keptForm'
import type { Server } from '../types'
import { SystemName } from './SystemEditor'

export function ServerState({ of: { state, disabled, last_error } }: { of: Server }): ReactNode {
  if (disabled) return <Badge tone="bad">Disabled</Badge>
  if (state === 'certificate_changed') return <Badge tone="bad">Certificate changed</Badge>
  if (state === 'pending') return <Badge tone="warn">To approve</Badge>
  return last_error ? <Badge tone="warn">Last read failed</Badge> : <Badge tone="good">Approved</Badge>
}

const columns: Column<Server>[] = [
  { header: 'System', cell: ({ system }) => <a className="main" href={at`/portal/admin/servers/${system}`}>{system}</a> },
  { header: 'URL', from: 'tablet', cell: ({ url }) => url },
  { header: 'Trust', width: 90, from: 'tablet', cell: ({ trust }) => trust },
  { header: 'State', numeric: true, width: 160, cell: (server) => <ServerState of={server} /> },
]

async function add({ system = '', url, manifest }: Fields): Promise<void> {
  await call('POST', '/admin/v1/servers', { system, url, manifest: Boolean(manifest) })
  location.assign(at`/portal/admin/servers/${system}`)
}

export function Servers(): ReactNode {
  const servers = useList<Server>('/admin/v1/servers')
  const action = (
    <Action title="Add a server" label="Add a server" action="Add" icon={Plus} look="primary" change={add}>
      {(kept) => (
        <>
          <SystemName value={kept.system} />
          <Field label="URL" hint="The gateway only reads its certificate, and sends nothing until you approve the connection."><input type="url" name="url" required placeholder="https://mcp.example.com/mcp" defaultValue={kept.url} /></Field>
          <label className="row"><input type="checkbox" name="manifest" defaultChecked={Boolean(kept.manifest)} />It proposes its own policies, in a manifest</label>
        </>
      )}
    </Action>
  )
  return (
    <Page title="Servers" actions={action}>
      <div className="card flush"><Listed query={servers} label="Servers" columns={columns} empty={<Empty title="No servers">Add one, and then approve its connection, its tools and its policies.</Empty>} /></div>
    </Page>
  )
}
