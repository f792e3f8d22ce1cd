import { Link, useNavigate } from '@tanstack/react-router'
import { Pencil, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useRead } from '../../api/hooks'
import { jsonText, pretty } from '../../lib/json'
import { DialogButton, Field } from '../../ui/Dialog'
import { Time } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { Empty, Loaded } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { WithRuns } from './WithRuns'

const example: Schema<'Workflow'> = {
  name: 'refund',
  steps: [{ id: 'approval', kind: 'wait', signal: 'approval', timeout: '3d' }, { id: 'pay', kind: 'task', task: 'issue_refund' }],
}

const columns: Column<Schema<'Definition'>>[] = [
  { header: 'Workflow', cell: ({ name }) => <Link className="main" to="/workflows/$name" params={{ name }}><Text>{name}</Text></Link> },
  { header: 'Version', numeric: true, width: 72, cell: ({ version }) => version },
  { header: 'Registered', numeric: true, width: 160, from: 'tablet', cell: (definition) => <Time at={definition.created_at} /> },
]

export default function Workflows(): ReactNode {
  return <WithRuns title="Workflows"><List /></WithRuns>
}

function List(): ReactNode {
  const workflows = useRead(api.listDefinitions, {})
  return (
    <Page title="Workflows" actions={<Register />}>
      <div className="card flush">
        <Loaded query={workflows}>
          {({ items }) => (items.length > 0 ? <Table label="Workflows" columns={columns} rows={items} /> : <Empty title="No workflows">A workflow lists the steps that each of its runs takes.</Empty>)}
        </Loaded>
      </div>
    </Page>
  )
}

export function Register({ from }: { from?: Schema<'Workflow'> }): ReactNode {
  const navigate = useNavigate()
  return (
    <DialogButton label={from ? 'Edit' : 'New workflow'} icon={from ? Pencil : Plus} primary={!from} title="Register a workflow" action="Register" outdates={[api.listDefinitions, api.getDefinition]}
      change={({ definition = '' }) => api.registerDefinition({ body: jsonText(definition) })} onDone={({ name }) => void navigate({ to: '/workflows/$name', params: { name } })}>
      <Field label="Definition, as JSON" hint="A change makes a new version. Runs that have begun keep theirs."><textarea name="definition" rows={16} required spellCheck={false} defaultValue={pretty(from ?? example)} /></Field>
    </DialogButton>
  )
}
