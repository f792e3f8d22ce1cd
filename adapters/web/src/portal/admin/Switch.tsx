import { OctagonX, Power } from 'lucide-react'
import type { ReactNode } from 'react'
import { Field } from '../../ui/Dialog'
import { Action } from '../Action'
import { at, call } from '../api'

/** The kill switch of a server, or of one of its tools. */
export function Switch({ system, tool, disabled, look }: { system: string; tool?: string | null; disabled: boolean; look?: 'icon' }): ReactNode {
  const path = tool ? at`/admin/v1/servers/${system}/tools/${tool}/kill-switch` : at`/admin/v1/servers/${system}/kill-switch`
  const name = tool ? `${system}__${tool}` : system
  if (disabled) return <Action key="lift" title={`Enable ${name}`} label="Enable" icon={Power} look={look} change={() => call('DELETE', path)}>{() => <p>Calls that its policies permit go through again.</p>}</Action>
  return (
    <Action key="kill" title={`Disable ${name}`} label="Disable" icon={OctagonX} look={look} danger change={({ reason }) => call('PUT', path, { reason })}>
      {(kept) => <Field label="Reason" hint="It is hidden from everyone at once, and its running calls are cancelled."><input name="reason" required autoComplete="off" defaultValue={kept.reason} /></Field>}
    </Action>
  )
}
