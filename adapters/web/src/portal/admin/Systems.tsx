import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { Page } from '../../ui/Page'
import { Empty } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Action } from '../Action'
import { at, call, useList } from '../api'
import { Claimed, credentials, Listed } from '../parts'
import type { System } from '../types'
import { SystemEditor } from './SystemEditor'

function Changes({ record }: { record: System }): ReactNode {
  return (
    <div className="row last">
      <SystemEditor record={record} look="icon" />
      <Action title={`Delete ${record.system}`} label="Delete" icon={Trash2} look="icon" danger change={() => call('DELETE', at`/broker/v1/admin/systems/${record.system}`)}>
        {() => <p>Every user’s connection to it is deleted, and its calls are refused.</p>}
      </Action>
    </div>
  )
}

const columns: Column<System>[] = [
  { header: 'System', cell: ({ system }) => <b>{system}</b> },
  { header: 'Credential', wrap: true, cell: ({ credential }) => credentials[credential] },
  { header: 'Hint for users', from: 'tablet', wrap: true, cell: ({ hint }) => <span className="muted"><Claimed>{hint}</Claimed></span> },
  { header: 'Change', numeric: true, width: 90, cell: (record) => <Changes record={record} /> },
]

export function Systems(): ReactNode {
  const systems = useList<System>('/broker/v1/admin/systems')
  return (
    <Page title="Systems" about="What each server is given in place of the user’s own token, which never leaves the gateway." actions={<SystemEditor look="primary" />}>
      <div className="card flush"><Listed query={systems} label="Systems" columns={columns} empty={<Empty title="No systems">A server’s calls are refused until its system is here.</Empty>} /></div>
    </Page>
  )
}
