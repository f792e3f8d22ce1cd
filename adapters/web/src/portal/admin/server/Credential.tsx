import type { ReactNode } from 'react'
import { Card, Facts, type Fact } from '../../../ui/Page'
import { Loaded } from '../../../ui/States'
import { at, useList } from '../../api'
import { Claimed, credentials } from '../../parts'
import type { System } from '../../types'
import { SystemEditor } from '../SystemEditor'

const factsOf = ({ system, credential, header, scheme, hint, oauth }: System): Fact[] => [
  ['Sent as', <code><Claimed>{`${header}: ${scheme} …`}</Claimed></code>],
  ['Its key', credential === 'service-account' && <code>secret/mcp/service-accounts/{system}</code>],
  ['Token URL', oauth && <Claimed>{oauth.token_url}</Claimed>],
  ['Client', oauth && <Claimed>{oauth.client_id}</Claimed>, oauth?.client_secret_set ? 'with a secret' : 'with no secret'],
  ['Scopes', Boolean(oauth?.scopes?.length) && <Claimed>{oauth?.scopes?.join(' ')}</Claimed>],
  ['Hint for users', hint && <Claimed>{hint}</Claimed>],
]

export function Credential({ system }: { system: string }): ReactNode {
  const systems = useList<System>('/broker/v1/admin/systems')
  const record = systems.data?.items.find((one) => one.system === system)
  return (
    <Card title="Credential" aside={systems.data && <SystemEditor name={system} record={record} look={record ? undefined : 'primary'} />}>
      <Loaded query={systems}>
        {() => (
          <div className="stack">
            <p className="muted">
              {record ? `${credentials[record.credential]}.` : 'None is set, so the server cannot be read or called.'}
              {record?.credential.startsWith('user-') && <> Its tools are read with <a href={at`/portal/connections/${system}`}>your own connection</a>.</>}
            </p>
            {record && record.credential !== 'none' && <Facts look="rows" facts={factsOf(record)} />}
          </div>
        )}
      </Loaded>
    </Card>
  )
}
