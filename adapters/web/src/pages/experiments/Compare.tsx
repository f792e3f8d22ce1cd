import { Link } from '@tanstack/react-router'
import { ArrowLeftRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages } from '../../api/hooks'
import { capital, count, decimal, duration, money, none, signed } from '../../lib/format'
import { useView } from '../../lib/search'
import { ViewSelect } from '../../ui/Controls'
import { Badge, type Tone } from '../../ui/Labels'
import { Card, Facts, Page } from '../../ui/Page'
import { PagedTable } from '../../ui/PagedTable'
import { Empty } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { Answer, Figures, Question, Scores } from './Outcome'

type Comparison = Schema<'Comparison'>
type Row = Schema<'Difference'> & { format: (value: number) => string; lowerIsBetter?: boolean }

const tones: Record<string, Tone> = { worse: 'bad', better: 'good' }

/** A change is called one only if its interval leaves out zero. */
function Finding({ row: { ci_low, ci_high, difference, lowerIsBetter = false } }: { row: Row }): ReactNode {
  if (ci_low === null || ci_high === null) return <Badge>Too few cases</Badge>
  if (ci_low <= 0 && ci_high >= 0) return <Badge>{difference === 0 ? 'No change' : 'Could be chance'}</Badge>
  return difference < 0 === lowerIsBetter ? <Badge tone="good">Better</Badge> : <Badge tone="bad">Worse</Badge>
}

const differenceColumns: Column<Row>[] = [
  { header: 'Mean of', cell: ({ name }) => name },
  { header: 'Baseline', numeric: true, from: 'tablet', cell: ({ baseline, format }) => format(baseline) },
  { header: 'Candidate', numeric: true, from: 'tablet', cell: ({ candidate, format }) => format(candidate) },
  { header: 'Change', numeric: true, cell: ({ difference, format }) => <b>{signed(difference, format)}</b> },
  { header: '95% interval', numeric: true, width: 200, from: 'tablet', cell: ({ ci_low, ci_high, format }) => (ci_low === null || ci_high === null ? none : `${signed(ci_low, format)} to ${signed(ci_high, format)}`) },
  { header: 'Finding', numeric: true, width: 140, cell: (row) => <Finding row={row} /> },
]

function Side({ result, baseline }: { result: Schema<'ExperimentResult'> | null; baseline?: Schema<'ExperimentResult'> | null }): ReactNode {
  if (!result) return <span className="muted">Not run</span>
  return <div className="stack tight"><Answer result={result} /><Scores result={result} baseline={baseline} /><Figures result={result} /></div>
}

function Case({ compared: { item, change } }: { compared: Schema<'ComparedCase'> }): ReactNode {
  return (
    <div className="stack tight">
      <div><Badge tone={tones[change]}>{capital(change)}</Badge></div>
      <Question item={item} />
    </div>
  )
}

const caseColumns: Column<Schema<'ComparedCase'>>[] = [
  { header: 'Case', wrap: true, from: 'tablet', cell: (compared) => <Case compared={compared} /> },
  { header: 'Baseline', wrap: true, cell: (compared) => <><div className="phone-only"><Case compared={compared} /></div><Side result={compared.baseline} /></> },
  { header: 'Candidate', wrap: true, cell: ({ candidate, baseline }) => <Side result={candidate} baseline={baseline} /> },
]

export default function Compare(): ReactNode {
  const [{ baseline = '', candidate = '', change }, setView] = useView()
  const pages = usePages(api.compareExperiments, { query: { baseline, candidate, change } }, { fresh: true })
  const totals = pages.first
  const link = ({ id, name }: Schema<'Experiment'>) => <Link to="/experiments/$id" params={{ id }}><Text>{name}</Text></Link>
  const actions = (
    <>
      <ViewSelect name="change" label="Cases" choices={[['', 'Every case'], ['worse', 'Worse'], ['better', 'Better'], ['same', 'The same'], ['unpaired', 'Run by one only']]} />
      <button onClick={() => setView({ baseline: candidate, candidate: baseline })}><ArrowLeftRight aria-hidden />Swap</button>
    </>
  )
  return (
    <Page title="Comparison" parent={<Link to="/experiments">Experiments</Link>} actions={actions} about={totals && <>The candidate, {link(totals.candidate)}, against the baseline, {link(totals.baseline)}.</>}>
      {totals && <Totals totals={totals} />}
      <PagedTable label="Cases" columns={caseColumns} pages={pages} rowKey={({ item_id }) => item_id} empty={<Empty title="No such cases" />} />
    </Page>
  )
}

function Totals({ totals: { worse, better, same, unpaired, scores, duration_ms, cost_usd } }: { totals: Comparison }): ReactNode {
  const rows: Row[] = [
    ...scores.map((score) => ({ ...score, format: decimal })),
    ...(duration_ms ? [{ ...duration_ms, name: 'Latency', format: duration, lowerIsBetter: true }] : []),
    ...(cost_usd ? [{ ...cost_usd, name: 'Cost', format: money, lowerIsBetter: true }] : []),
  ]
  return (
    <>
      <Facts look="tiles" facts={[
        ['Worse', <span className={worse ? 'bad' : undefined}>{count(worse)}</span>],
        ['Better', <span className={better ? 'good' : undefined}>{count(better)}</span>],
        ['The same', count(same)],
        ['Run by one only', unpaired > 0 && count(unpaired)],
      ]} />
      {rows.length > 0 && <Card title="Over the cases that both ran" flush><Table label="Differences" columns={differenceColumns} rows={rows} /></Card>}
    </>
  )
}
