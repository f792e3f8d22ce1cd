import type { ReactNode } from 'react'
import { Card } from '../../../ui/Page'
import { Loaded } from '../../../ui/States'
import { at, useList } from '../../api'
import { credentials } from '../../parts'
import type { System } from '../../types'
import { SystemEditor } from '../SystemEditor'

export function Credential({ system }: { system: string }): ReactNode {
  const systems = useList<System>('/broker/v1/admin/systems')
  const record = systems.data?.items.find((one) => one.system === system)
  return (
    <Card title="Credential" aside={systems.data && <SystemEditor name={system} record={record} look={record ? undefined : 'primary'} />}>
      <Loaded query={systems}>
        {() => (
          <p className="muted">
            {record ? `${credentials[record.credential]}.` : 'None is set, so the server cannot be read or called.'}
            {record?.credential.startsWith('user-') && <> Its tools are read with <a href={at`/portal/connections/${system}`}>your own connection</a>.</>}
          </p>
        )}
      </Loaded>
    </Card>
  )
}
