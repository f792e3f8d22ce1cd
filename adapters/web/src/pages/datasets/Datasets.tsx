import { Link, useNavigate } from '@tanstack/react-router'
import { Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages } from '../../api/hooks'
import { count } from '../../lib/format'
import { DialogButton, Field } from '../../ui/Dialog'
import { Time } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { PagedTable } from '../../ui/PagedTable'
import { Empty } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Text } from '../../ui/Text'

const columns: Column<Schema<'Dataset'>>[] = [
  { header: 'Dataset', cell: ({ id, name }) => <Link className="main" to="/datasets/$id" params={{ id }}><Text>{name}</Text></Link> },
  { header: 'About', from: 'tablet', cell: ({ description }) => <span className="muted"><Text>{description}</Text></span> },
  { header: 'Cases', numeric: true, width: 80, cell: (dataset) => count(dataset.item_count) },
  { header: 'Created', numeric: true, width: 160, from: 'tablet', cell: (dataset) => <Time at={dataset.created_at} /> },
]

export default function Datasets(): ReactNode {
  const pages = usePages(api.listDatasets, {})
  const navigate = useNavigate()
  const create = (
    <DialogButton label="New dataset" icon={Plus} primary title="New dataset" action="Create" outdates={[api.listDatasets]}
      change={(body) => api.createDataset({ body })} onDone={({ id }) => void navigate({ to: '/datasets/$id', params: { id } })}>
      <Field label="Name"><input name="name" required autoComplete="off" /></Field>
      <Field label="What it is for"><input name="description" autoComplete="off" /></Field>
    </DialogButton>
  )
  return (
    <Page title="Datasets" actions={create}>
      <PagedTable label="Datasets" columns={columns} pages={pages} rowKey={({ id }) => id} empty={<Empty title="No datasets">A dataset holds the cases that each new version must pass. Add a trace to one from its page, or import a file.</Empty>} />
    </Page>
  )
}
