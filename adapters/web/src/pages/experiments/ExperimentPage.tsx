import { Link, useParams } from '@tanstack/react-router'
import { GitCompareArrows } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages, useRead } from '../../api/hooks'
import { count, decimal, duration, money, plural } from '../../lib/format'
import { DeleteButton } from '../../ui/DeleteButton'
import { Facts, Page, type Fact } from '../../ui/Page'
import { PagedTable } from '../../ui/PagedTable'
import { Empty, Loaded } from '../../ui/States'
import type { Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { Answer, Figures, Scores, Verdict } from './Outcome'

const columns: Column<Schema<'ExperimentResult'>>[] = [
  { header: 'Case', width: 160, from: 'tablet', cell: ({ item_id }) => <span className="id"><Text>{item_id}</Text></span> },
  { header: 'Output', wrap: true, cell: (result) => <><Answer result={result} /><Figures result={result} /></> },
  { header: 'Scores', wrap: true, cell: (result) => <div className="stack tight"><Scores result={result} /></div> },
]

export default function ExperimentPage(): ReactNode {
  const { id: experiment_id } = useParams({ from: '/experiments/$id' })
  const query = useRead(api.getExperiment, { path: { experiment_id } })
  const experiment = query.data
  return (
    <Page title={experiment?.name ?? 'Experiment'} parent={<Link to="/experiments">Experiments</Link>} badge={experiment && <Verdict of={experiment.verdict} />} actions={experiment && <Actions experiment={experiment} />}>
      <Loaded query={query}>{(data) => <Results experiment={data} />}</Loaded>
    </Page>
  )
}

function Actions({ experiment: { id, dataset_id } }: { experiment: Schema<'Experiment'> }): ReactNode {
  const others = useRead(api.listExperiments, { query: { dataset_id } }).data?.items ?? []
  const previous = others.find((_, i) => others[i - 1]?.id === id)
  return (
    <>
      <Link className="button" to="/datasets/$id" params={{ id: dataset_id }}>Its dataset</Link>
      {previous && <Link className="button" to="/experiments/compare" search={{ baseline: previous.id, candidate: id }}><GitCompareArrows aria-hidden />Compare with the one before</Link>}
      <DeleteButton what="experiment" backTo="/experiments" remove={() => api.deleteExperiment({ path: { experiment_id: id } })}>Its results go with it.</DeleteButton>
    </>
  )
}

function Results({ experiment: { id, summary } }: { experiment: Schema<'Experiment'> }): ReactNode {
  const pages = usePages(api.listExperimentResults, { path: { experiment_id: id }, query: { sort: 'oldest' } }, { fresh: true })
  return (
    <>
      <Facts look="tiles" facts={[
        ['Cases', count(summary.results), summary.errors > 0 && `${count(summary.errors)} failed to run`],
        ...summary.scores.map(({ name, mean, errors }): Fact => [name, decimal(mean), errors > 0 && `${plural(errors, 'case')} not scored`]),
        ['Mean latency', duration(summary.mean_duration_ms)],
        ['Cost', summary.cost_usd !== null && money(summary.cost_usd)],
      ]} />
      <PagedTable label="Results" columns={columns} pages={pages} rowKey={({ item_id }) => item_id} empty={<Empty title="No results yet" />} />
    </>
  )
}
