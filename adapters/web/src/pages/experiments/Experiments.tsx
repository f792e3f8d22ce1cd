import { Link, useNavigate } from '@tanstack/react-router'
import { GitCompareArrows } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages, useRead } from '../../api/hooks'
import { count, decimal, duration, money } from '../../lib/format'
import { useView } from '../../lib/search'
import { quoted } from '../../lib/shell'
import { visible } from '../../lib/visible'
import { ViewSelect, type Choices } from '../../ui/Controls'
import { Meter, Snippet, Time } from '../../ui/Labels'
import { Card, Page } from '../../ui/Page'
import { PagedTable } from '../../ui/PagedTable'
import { Empty } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { Verdict } from './Outcome'

type Experiment = Schema<'Experiment'>
const mostScores = 3

function scoreColumns(experiments: Experiment[]): Column<Experiment>[] {
  const names = new Set(experiments.flatMap(({ summary }) => summary.scores.map(({ name }) => name)))
  return [...names].slice(0, mostScores).map((name, i) => ({
    header: name, numeric: true, width: 140, from: i ? 'desktop' : undefined,
    cell: ({ summary }) => {
      const mean = summary.scores.find((score) => score.name === name)?.mean
      return <>{decimal(mean)}<Meter share={mean ?? 0} /></>
    },
  }))
}

export default function Experiments(): ReactNode {
  const [{ dataset_id }] = useView()
  const navigate = useNavigate()
  const datasets = useRead(api.listDatasets, { query: { limit: 200 } }).data?.items ?? []
  const pages = usePages(api.listExperiments, { query: { dataset_id } }, { poll: 5000 })
  const [ticked, setTicked] = useState<string[]>([])
  const chosen = pages.items.filter(({ id }) => ticked.includes(id))
  const [candidate, baseline] = chosen
  const nameOf = (id?: string) => datasets.find((dataset) => dataset.id === id)?.name
  const tick = ({ id, name, dataset_id }: Experiment) => (
    <input type="checkbox" aria-label={visible(`Compare ${name}`)} checked={ticked.includes(id)} disabled={candidate && candidate.dataset_id !== dataset_id}
      onChange={({ target }) => setTicked(target.checked ? [...ticked.slice(-1), id] : ticked.filter((other) => other !== id))} />
  )
  const columns: Column<Experiment>[] = [
    { header: 'Pick', width: 52, cell: tick },
    { header: 'Experiment', cell: ({ id, name, verdict }) => <div className="row"><Link className="main clip" to="/experiments/$id" params={{ id }}><Text>{name}</Text></Link><Verdict of={verdict} /></div> },
    { header: 'Dataset', width: 170, from: 'desktop', cell: (experiment) => <span className="muted"><Text>{nameOf(experiment.dataset_id)}</Text></span> },
    ...scoreColumns(pages.items),
    { header: 'Cases', numeric: true, width: 60, from: 'tablet', cell: ({ summary }) => count(summary.results) },
    { header: 'Latency', numeric: true, width: 80, from: 'desktop', cell: ({ summary }) => duration(summary.mean_duration_ms) },
    { header: 'Cost', numeric: true, width: 80, from: 'desktop', cell: ({ summary }) => money(summary.cost_usd) },
    { header: 'Run at', numeric: true, width: 140, from: 'tablet', cell: (experiment) => <Time at={experiment.created_at} /> },
  ]
  const actions = (
    <>
      <ViewSelect name="dataset_id" label="Dataset" choices={[['', 'Every dataset'], ...datasets.map(({ id, name }): Choices[0] => [id, name])]} />
      <button className="primary" disabled={!baseline} onClick={() => void navigate({ to: '/experiments/compare', search: { baseline: baseline?.id, candidate: candidate?.id } })}>
        <GitCompareArrows aria-hidden />{baseline ? 'Compare' : 'Pick two to compare'}
      </button>
    </>
  )
  return (
    <Page title="Experiments" actions={actions}>
      <PagedTable label="Experiments" columns={columns} pages={pages} rowKey={({ id }) => id} empty={<Empty title="No experiments">An experiment is one run of your code over a dataset, with a score for each case.</Empty>} />
      {!pages.isPending && !pages.hasMore && (
        <Card title="Run one">
          <Snippet label="the command" code={`mcpd eval --dataset ${quoted(nameOf(dataset_id) ?? datasets[0]?.name ?? 'NAME')} --scorer token_f1 -- ./your-agent`} />
        </Card>
      )}
    </Page>
  )
}
