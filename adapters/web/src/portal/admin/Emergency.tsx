import { Pencil, Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Field } from '../../ui/Dialog'
import { Time } from '../../ui/Labels'
import { Card, Page } from '../../ui/Page'
import { Empty } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Action } from '../Action'
import { at, call, useList } from '../api'
import { Claimed, Listed } from '../parts'
import type { Fields } from '../keptForm'
import type { KillSwitch, Override } from '../types'
import { Switch } from './Switch'

const example = 'forbid(principal in Group::"contractors", action, resource);'
const pathOf = (id: string) => at`/admin/v1/overrides/${id}`

function OverrideEditor({ override }: { override?: Override }): ReactNode {
  const save = ({ id, system, text }: Fields) => {
    const body = { id: override?.id ?? id, system: system || undefined, text }
    return override ? call('PUT', pathOf(override.id), body) : call('POST', '/admin/v1/overrides', body)
  }
  return (
    <Action title={override ? `Edit ${override.id}` : 'Add an override'} label="Add an override" action="Put in force" icon={override ? Pencil : Plus} look={override ? 'icon' : 'primary'} change={save}>
      {(kept) => (
        <div className="stack roomy">
          <div className="fields">
            {!override && <Field label="Name"><input name="id" required autoComplete="off" defaultValue={kept.id} /></Field>}
            <Field label="System"><input name="system" placeholder="Every server" autoComplete="off" defaultValue={kept.system ?? override?.system ?? ''} /></Field>
          </div>
          <Field label="Cedar, with only forbid policies"><textarea name="text" rows={6} required spellCheck={false} placeholder={example} defaultValue={kept.text ?? override?.text} /></Field>
        </div>
      )}
    </Action>
  )
}

function Changes({ override }: { override: Override }): ReactNode {
  return (
    <div className="row last">
      <OverrideEditor override={override} />
      <Action title={`Delete ${override.id}`} label="Delete" icon={Trash2} look="icon" danger change={() => call('DELETE', pathOf(override.id))}>{() => <p>What it forbids is decided by the servers’ policies again.</p>}</Action>
    </div>
  )
}

const overrideColumns: Column<Override>[] = [
  { header: 'Override', wrap: true, cell: ({ id, system, text }) => <><b><Claimed>{id}</Claimed></b> <small>{system || 'Every server'}</small><pre><Claimed>{text}</Claimed></pre></> },
  { header: 'Change', numeric: true, width: 90, cell: (override) => <Changes override={override} /> },
]

const switchColumns: Column<KillSwitch>[] = [
  { header: 'Disabled', wrap: true, cell: ({ system, tool }) => <a href={at`/portal/admin/servers/${system}`}>{tool ? `${system}__${tool}` : system}</a> },
  { header: 'Reason', wrap: true, cell: ({ reason }) => reason },
  { header: 'Since', width: 150, from: 'tablet', cell: (killed) => <Time at={killed.at} /> },
  { header: 'Enable', numeric: true, width: 72, cell: ({ system, tool }) => <Switch system={system} tool={tool} disabled look="icon" /> },
]

export function Emergency(): ReactNode {
  const switches = useList<KillSwitch>('/admin/v1/kill-switches')
  const overrides = useList<Override>('/admin/v1/overrides')
  return (
    <Page title="Emergency" about="Stopping something holds at once and needs no second factor. Undoing it needs one." actions={<OverrideEditor />}>
      <Card title="Kill switches" flush><Listed query={switches} label="Kill switches" columns={switchColumns} empty={<Empty title="Nothing is disabled">Disable a server or a tool from <a href="/portal/admin/servers">its page</a>.</Empty>} /></Card>
      <Card title="Overrides" flush><Listed query={overrides} label="Overrides" columns={overrideColumns} empty={<Empty title="No overrides">An override forbids something, whatever the policies permit.</Empty>} /></Card>
    </Page>
  )
}
