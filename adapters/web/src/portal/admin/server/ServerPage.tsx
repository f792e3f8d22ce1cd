import { Pencil, RefreshCw, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useChange } from '../../../api/hooks'
import { Field } from '../../../ui/Dialog'
import { Page } from '../../../ui/Page'
import { Loaded, Problem } from '../../../ui/States'
import { Text } from '../../../ui/Text'
import { Action } from '../../Action'
import { allReads, at, call, useGet } from '../../api'
import type { Server } from '../../types'
import { ServerState } from '../Servers'
import { Switch } from '../Switch'
import { Connection } from './Connection'
import { Credential } from './Credential'
import { Policies } from './Policies'
import { ScopeMapping } from './ScopeMapping'
import { Tools } from './Tools'

export function ServerPage({ system }: { system: string }): ReactNode {
  const path = at`/admin/v1/servers/${system}`
  const query = useGet<Server>(path)
  const refresh = useChange(() => call('POST', `${path}/refresh`), allReads)
  const server = query.data
  const actions = server && (
    <>
      <button disabled={refresh.isPending} onClick={() => refresh.mutate(undefined)}><RefreshCw aria-hidden />Refresh</button>
      <Switch system={system} disabled={server.disabled} />
      <Action title={`Change the URL of ${system}`} label="Change" icon={Pencil} look="icon" change={({ url }) => call('PATCH', path, { url })}>
        {(kept) => <Field label="URL" hint="Calls stop until the new connection is approved."><input type="url" name="url" required defaultValue={kept.url ?? server.url} /></Field>}
      </Action>
      <Action title={`Delete ${system}`} label="Delete" icon={Trash2} look="icon" danger change={() => call('DELETE', path).then(() => location.assign('/portal/admin/servers'))}>
        {() => <p>All that was approved for it goes too. Its system and its users’ connections stay.</p>}
      </Action>
    </>
  )
  return (
    <Page title={system} parent={<a href="/portal/admin/servers">Servers</a>} badge={server && <ServerState of={server} />} about={server && <Text>{server.url}</Text>} actions={actions}>
      <Problem error={refresh.error} />
      <Loaded query={query}>
        {(found) => (
          <>
            <div className="columns"><Connection server={found} path={path} /><Credential system={system} /></div>
            <Tools system={system} path={path} />
            <Policies server={found} path={path} />
            <ScopeMapping path={path} />
          </>
        )}
      </Loaded>
    </Page>
  )
}
