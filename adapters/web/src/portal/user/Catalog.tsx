import { useState, type ReactNode } from 'react'
import { count, plural } from '../../lib/format'
import { Snippet } from '../../ui/Labels'
import { Card, Page } from '../../ui/Page'
import { Empty, Loaded } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { useList } from '../api'
import { Claimed, descriptionOf, RiskBadge } from '../parts'
import type { CatalogTool } from '../types'
import { filterFor } from './filter'

export function Catalog(): ReactNode {
  const catalog = useList<CatalogTool>('/user/v1/catalog')
  return (
    <Page title="Your tools" about="What an AI client may call in your name.">
      <Loaded query={catalog}>
        {({ items }) => (items.length > 0 ? <Builder tools={items} /> : <div className="card"><Empty title="No tools yet">They show here once an administrator approves some for one of your groups.</Empty></div>)}
      </Loaded>
    </Page>
  )
}

function Builder({ tools }: { tools: CatalogTool[] }): ReactNode {
  const [unticked, setUnticked] = useState<ReadonlySet<string>>(new Set())
  const [readOnly, setReadOnly] = useState(false)
  const allowed = (tool: CatalogTool) => !readOnly || tool.risk === 'READ_ONLY'
  const kept = (tool: CatalogTool) => allowed(tool) && !unticked.has(tool.name)
  const tick = (some: CatalogTool[], on: boolean) => {
    const names = new Set(some.map(({ name }) => name))
    setUnticked(on ? unticked.difference(names) : unticked.union(names))
  }
  const columns: Column<CatalogTool>[] = [
    { header: 'Use', width: 52, cell: (tool) => <input type="checkbox" aria-label={`Use ${tool.name}`} checked={kept(tool)} disabled={!allowed(tool)} onChange={(event) => tick([tool], event.target.checked)} /> },
    {
      header: 'Tool, as its server describes it', wrap: true,
      cell: (tool) => <><div className="row spread"><code>{tool.name}</code><RiskBadge of={tool.risk} /></div><div className="plain muted"><Claimed>{descriptionOf(tool)}</Claimed></div></>,
    },
  ]
  const offered = tools.filter(kept).length
  return (
    <>
      <Card title="The address for your client" aside={<label className="row"><input type="checkbox" checked={readOnly} onChange={(event) => setReadOnly(event.target.checked)} />Only read-only tools</label>}>
        <div className="stack tight">
          {offered > 0 ? <Snippet label="the address" code={`${location.origin}/mcp${filterFor(tools, unticked, readOnly)}`} /> : <p className="notice warn">Tick at least one tool.</p>}
          <small>It offers {count(offered)} of your {plural(tools.length, 'tool')}. An address can only narrow what you may use.</small>
        </div>
      </Card>
      {[...Map.groupBy(tools, ({ system }) => system)].map(([system, own]) => (
        <Card key={system} title={system} flush aside={<button className="link" onClick={() => tick(own, !own.some(kept))}>{own.some(kept) ? 'Use none' : 'Use all'}</button>}>
          <Table label={`Tools of ${system}`} columns={columns} rows={own} />
        </Card>
      ))}
    </>
  )
}
