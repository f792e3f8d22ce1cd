import { Link } from '@tanstack/react-router'
import { sankey, sankeyLinkHorizontal } from 'd3-sankey'
import { useMemo, useState, type ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useRead } from '../../api/hooks'
import { capital, count, plural } from '../../lib/format'
import { periodOf, usePeriod } from '../../lib/period'
import { useView } from '../../lib/search'
import { visible } from '../../lib/visible'
import { Card } from '../../ui/Page'
import { Empty, Loaded } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { Text } from '../../ui/Text'

type Theme = Schema<'Theme'>
type Path = Schema<'ThemeLink'>

const aspects = ['goal', 'behavior', 'outcome']
const mostPerAspect = 12
const width = 1000
/** Room for the labels of the last column. */
const margin = 250

export function Flow(): ReactNode {
  const [view] = useView()
  const flow = useRead(api.getThemeFlow, { query: usePeriod(view).window })
  return (
    <Loaded query={flow}>
      {(data) => (data.links.length > 0 ? <div className="stack"><Diagram flow={data} /><Paths flow={data} /></div> : <div className="card"><Empty title="No flow">It shows once traces have notes on their goal, behavior and outcome.</Empty></div>)}
    </Loaded>
  )
}

function layOut({ nodes, links }: Schema<'ThemeFlow'>) {
  const largest = aspects.map((aspect) => nodes.filter((node) => node.aspect === aspect).slice(0, mostPerAspect))
  const kept = new Set(largest.flat().map(({ id }) => id))
  const drawn = links.filter(({ source, target }) => kept.has(source) && kept.has(target))
  const linked = new Set(drawn.flatMap(({ source, target }) => [source, target]))
  const columns = aspects.filter((_, i) => largest[i]?.some(({ id }) => linked.has(id)))
  const height = Math.max(240, 52 * Math.max(...largest.map((column) => column.length)))
  const layout = sankey<Theme, { errors: number }>().nodeId(({ id }) => id).nodeAlign(({ aspect }) => columns.indexOf(aspect)).nodeWidth(6).nodePadding(26).extent([[0, 12], [width - margin, height - 12]])
  const graph = { nodes: nodes.filter(({ id }) => linked.has(id)).map((node) => ({ ...node })), links: drawn.map((link) => ({ ...link, value: link.traces })) }
  return { height, ...(drawn.length > 0 ? layout(graph) : { nodes: [], links: [] }) }
}

function Diagram({ flow }: { flow: Schema<'ThemeFlow'> }): ReactNode {
  const { height, nodes, links } = useMemo(() => layOut(flow), [flow])
  const [lit, light] = useState<string>()
  const curve = sankeyLinkHorizontal()
  return (
    <Card title="From goal, through behavior, to outcome" className="flow" aside={<small>A band is as wide as its traces, and red where most failed.</small>}>
      <div style={{ height }}>
        <svg viewBox={`0 0 ${width} ${height}`} preserveAspectRatio="none" aria-hidden>
          {links.map((link, i) => {
            const touches = [link.source, link.target].some((end) => (end as Theme).id === lit)
            return <path key={i} d={curve(link) ?? ''} strokeWidth={Math.max(1, link.width ?? 0)} className={`${link.errors * 2 > link.value ? 'failing' : ''} ${touches ? 'lit' : ''}`} />
          })}
          {nodes.map(({ id, x0 = 0, x1 = 0, y0 = 0, y1 = 0 }) => <rect key={id} x={x0} y={y0} width={x1 - x0} height={Math.max(2, y1 - y0)} rx={1.5} />)}
        </svg>
        {nodes.map(({ id, label, aspect, size, x1 = 0, y0 = 0, y1 = 0 }) => (
          <Link key={id} to="/themes/$id" params={{ id }} search={periodOf} title={visible(`${capital(aspect)}: ${label}`)} style={{ left: `${(x1 / width) * 100}%`, top: (y0 + y1) / 2, maxWidth: `${(x1 > width - margin - 1 ? margin : margin * 1.4) / (width / 100)}%` }}
            onPointerEnter={() => light(id)} onPointerLeave={() => light(undefined)} onFocus={() => light(id)} onBlur={() => light(undefined)}>
            <span className="clip"><Text>{label}</Text></span><small>{count(size)}</small>
          </Link>
        ))}
      </div>
    </Card>
  )
}

function Paths({ flow: { nodes, links } }: { flow: Schema<'ThemeFlow'> }): ReactNode {
  const labels = new Map(nodes.map(({ id, label }) => [id, label]))
  const columns: Column<Path>[] = [
    { header: 'From', wrap: true, cell: ({ source }) => labels.get(source) },
    { header: 'To', wrap: true, cell: ({ target }) => labels.get(target) },
    { header: 'Traces', numeric: true, width: 64, cell: ({ traces }) => count(traces) },
    { header: 'Failed', numeric: true, width: 72, from: 'tablet', cell: ({ errors }) => <span className={errors ? 'bad' : 'muted'}>{count(errors)}</span> },
  ]
  const rows = links.slice(0, 100)
  return <Card title={`The ${plural(rows.length, 'commonest path')}`} flush><Table label="Paths" columns={columns} rows={rows} /></Card>
}
