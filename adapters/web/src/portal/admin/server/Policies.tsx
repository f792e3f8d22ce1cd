import { Pencil, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { Field } from '../../../ui/Dialog'
import { Card } from '../../../ui/Page'
import { Loaded } from '../../../ui/States'
import { Action } from '../../Action'
import { call, useGet } from '../../api'
import { Source } from '../../parts'
import type { Fields } from '../../keptForm'
import type { Policy, Server } from '../../types'
import { hashOf } from './hash'

const firstDraft = (system: string) =>
  Object.entries({ read: 'READ_ONLY', write: 'UPDATE', destructive: 'DESTRUCTIVE' })
    .map(([group, risk]) => `@id("${group}")\npermit(principal in Group::"mcp-${system}-${group}", action == Action::"call", resource)\nwhen { resource.risk == "${risk}" };\n`)
    .join('\n')

export function Policies({ server: { system, manifest }, path }: { server: Server; path: string }): ReactNode {
  const policies = useGet<{ approved: Policy | null; pending: Policy | null }>(`${path}/policies`)
  const { approved, pending } = policies.data ?? {}
  const actions = policies.data && (
    <div className="row">
      {!manifest && (
        <Action title="Write a draft" label={approved || pending ? 'Edit' : 'Write a draft'} action="Save the draft" icon={Pencil} look={approved || pending ? undefined : 'primary'} change={({ text }) => call('PUT', `${path}/policies`, { text })}>
          {(kept) => <div className="roomy"><Field label="Cedar" hint="A draft changes nothing until it is approved."><textarea name="text" rows={16} spellCheck={false} defaultValue={kept.text ?? (pending ?? approved)?.text ?? firstDraft(system)} /></Field></div>}
        </Action>
      )}
      {pending && <Approval pending={pending} path={path} />}
    </div>
  )
  return (
    <Card title="Policies" aside={actions}>
      <Loaded query={policies}>
        {() => (
          <div className="columns top">
            <section className="stack tight"><h3 className="muted">In force</h3>{approved ? <Source label="Policies in force">{approved.text}</Source> : <p>None, so nothing is permitted.</p>}</section>
            {pending && <section className="stack tight"><h3 className="muted">{manifest ? 'Proposed by the server' : 'Draft'}</h3><Source label="Waiting policies">{pending.text}</Source></section>}
          </div>
        )}
      </Loaded>
    </Card>
  )
}

function Approval({ pending, path }: { pending: Policy; path: string }): ReactNode {
  const approve = async ({ hash }: Fields) => {
    if ((await hashOf(pending.text)) !== pending.hash) throw new Error('What is shown is not what its hash covers, so it was not approved.')
    await call('POST', `${path}/policies/approve`, { hash })
  }
  return (
    <Action title="Approve these policies" label="Approve the policies" action="Approve" icon={ShieldCheck} look="primary" change={approve}>
      {(kept) => <div className="roomy"><Source label="Policies to approve">{pending.text}</Source><input type="hidden" name="hash" value={kept.hash ?? pending.hash} /></div>}
    </Action>
  )
}
