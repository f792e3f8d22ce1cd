import { Link2, Unlink } from 'lucide-react'
import type { ReactNode } from 'react'
import { useChange } from '../../api/hooks'
import { Field } from '../../ui/Dialog'
import { Badge } from '../../ui/Labels'
import { Card, Page } from '../../ui/Page'
import { Empty, Loaded, Problem } from '../../ui/States'
import { Action } from '../Action'
import { at, call, useList } from '../api'
import { Claimed } from '../parts'
import type { Connection } from '../types'

export function Connections({ wanted }: { wanted: string }): ReactNode {
  const connections = useList<Connection>('/broker/v1/me/connections')
  return (
    <Page title="Connections" className="narrow" about="Your own accounts, which the gateway uses for your calls. No AI client ever sees their tokens.">
      <Loaded query={connections}>
        {({ items }) => {
          const own = items.filter(({ credential }) => credential.startsWith('user-')).toSorted((a, b) => Number(b.system === wanted) - Number(a.system === wanted))
          return own.length > 0 ? own.map((one) => <Account key={one.system} connection={one} wanted={one.system === wanted} />) : <div className="card"><Empty title="Nothing to connect">No system uses your own account.</Empty></div>
        }}
      </Loaded>
    </Page>
  )
}

function Account({ connection: { system, credential, hint, connected }, wanted }: { connection: Connection; wanted: boolean }): ReactNode {
  const path = at`/broker/v1/me/connections/${system}`
  const authorize = useChange(async () => location.assign((await call<{ authorize_url: string }>('POST', `${path}/oauth/start`)).authorize_url))
  const look = connected ? undefined : 'primary'
  const label = connected ? 'Connect again' : 'Connect'
  const advice = hint && <p className="plain"><small>The system’s hint: </small><Claimed>{hint}</Claimed></p>
  return (
    <Card title={system} className={wanted && !connected ? 'wanted' : ''} aside={<Badge tone={connected ? 'good' : 'plain'}>{connected ? 'Connected' : 'Not connected'}</Badge>}>
      <div className="stack">
        {advice}
        <Problem error={authorize.error} />
        <div className="row">
          {credential === 'user-oauth' ? <button className={look} onClick={() => authorize.mutate(undefined)}><Link2 aria-hidden />{label}</button> : (
            <Action title={`Connect ${system}`} label={label} action="Save" icon={Link2} look={look} change={({ secret }) => call('PUT', path, { secret: secret?.trim() })}>
              {() => <>{advice}<Field label="Your token" hint="It is stored encrypted, and never shown again."><input type="password" name="secret" required autoComplete="off" /></Field></>}
            </Action>
          )}
          {connected && <Action title={`Disconnect ${system}`} label="Disconnect" icon={Unlink} danger change={() => call('DELETE', path)}>{() => <p>Your calls to it are refused until you connect again.</p>}</Action>}
        </div>
      </div>
    </Card>
  )
}
