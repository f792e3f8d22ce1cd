import { Link, useParams } from '@tanstack/react-router'
import { Download, FlaskConical } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useChange, usePages, useRead } from '../../api/hooks'
import { download } from '../../lib/files'
import { count, plural } from '../../lib/format'
import { DeleteButton } from '../../ui/DeleteButton'
import { Badge, TraceLink } from '../../ui/Labels'
import { Page } from '../../ui/Page'
import { PagedTable } from '../../ui/PagedTable'
import { Empty, Loaded, Problem } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { LongText, Text } from '../../ui/Text'
import { CaseEditor, Import } from './CaseEditor'
import { gist, readsOfCases } from './cases'

type Case = Schema<'DatasetItem'>

const columns: Column<Case>[] = [
  { header: 'Input', wrap: true, cell: (item) => (item.erased ? <Badge tone="warn">Erased with its person</Badge> : <LongText limit={240}>{gist(item.input, 'user')}</LongText>) },
  { header: 'Expected', wrap: true, cell: (item) => !item.erased && <span className="muted"><LongText limit={240}>{gist(item.expected, 'assistant')}</LongText></span> },
  { header: 'From', width: 86, from: 'tablet', cell: (item) => !item.erased && <TraceLink id={item.source_trace_id} project={item.source_project} /> },
  { header: 'Change', width: 86, cell: (item) => <CaseActions item={item} /> },
]

function CaseActions({ item }: { item: Case }): ReactNode {
  const { dataset_id, id: item_id } = item
  return (
    <div className="row">
      {!item.erased && <CaseEditor dataset_id={dataset_id} item={item} />}
      <DeleteButton what="case" small outdates={readsOfCases} remove={() => api.deleteDatasetItem({ path: { dataset_id, item_id } })}>Its results in experiments stay.</DeleteButton>
    </div>
  )
}

export default function DatasetPage(): ReactNode {
  const { id: dataset_id } = useParams({ from: '/datasets/$id' })
  const path = { dataset_id }
  const query = useRead(api.getDataset, { path })
  const dataset = query.data
  const [imported, setImported] = useState<Schema<'DatasetItemsAdded'>>()
  const save = useChange(async (format: string) => download(`${dataset?.name}.${format}`, await api.exportDataset.file({ path, query: { format } })))
  const actions = (
    <>
      <Link className="button" to="/experiments" search={{ dataset_id }}><FlaskConical aria-hidden />Experiments</Link>
      <button onClick={() => save.mutate('csv')}><Download aria-hidden />CSV</button>
      <button onClick={() => save.mutate('jsonl')}><Download aria-hidden />JSON Lines</button>
      <Import dataset_id={dataset_id} onDone={setImported} />
      <CaseEditor dataset_id={dataset_id} />
      <DeleteButton what="dataset" remove={() => api.deleteDataset({ path })} backTo="/datasets">Its cases and its experiments go with it.</DeleteButton>
    </>
  )
  return (
    <Page title={dataset?.name ?? 'Dataset'} parent={<Link to="/datasets">Datasets</Link>} badge={dataset && <Badge>{plural(dataset.item_count, 'case')}</Badge>}
      about={dataset?.description && <Text>{dataset.description}</Text>} actions={dataset && actions}>
      <Problem error={save.error} />
      {imported && <p className="notice good" role="status">Added {plural(imported.added, 'case')}{imported.replaced > 0 && `, and replaced ${count(imported.replaced)}`}.</p>}
      <Loaded query={query}>{() => <Cases dataset_id={dataset_id} />}</Loaded>
    </Page>
  )
}

function Cases({ dataset_id }: { dataset_id: string }): ReactNode {
  const pages = usePages(api.listDatasetItems, { path: { dataset_id } }, { fresh: true })
  return <PagedTable label="Cases" columns={columns} pages={pages} rowKey={({ id }) => id} empty={<Empty title="No cases">Write one, import a file, or add a trace from its page.</Empty>} />
}
