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
import { Answer, Figures, Question, Scores, Verdict } from './Outcome'

const columns: Column<Schema<'ComparedCase'>>[] = [
  { header: 'Case', wrap: true, from: 'tablet', cell: ({ item }) => <Question item={item} /> },
  { header: 'Output', wrap: true, cell: ({ item, candidate }) => candidate && <><div className="phone-only"><Question item={item} /></div><Answer result={candidate} /><Figures result={candidate} /></> },
  { header: 'Scores', wrap: true, cell: ({ candidate }) => candidate && <div className="stack tight"><Scores result={candidate} /></div> },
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
  // Only a comparison gives each result with its case.
  const pages = usePages(api.compareExperiments, { query: { baseline: id, candidate: id } }, { fresh: true })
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
