import { CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Schema } from '../../api'
import { listed, plural } from '../../lib/format'
import { Text } from '../../ui/Text'

type Counts = Schema<'ErasureReport'>

export function holdings(report: Counts): string {
  const kinds: [number, string, string?][] = [
    [report.traces, 'trace'],
    [report.spans, 'span'],
    [report.logs, 'log line'],
    [report.metrics, 'metric point'],
    [report.scores, 'score'],
    [report.feedback, 'piece of feedback', 'pieces of feedback'],
    [report.aspect_notes_erased, 'note'],
    [report.runs_erased, 'run'],
    [report.dataset_items_erased, 'dataset case'],
  ]
  return listed(kinds.filter(([number]) => number > 0).map((kind) => plural(...kind)))
}

const isQualified = (report: Counts) => report.deletes_pending || report.runs_in_flight + report.unmatchable_identifiers + report.unsearched_keys + report.unattributed_traces > 0

export function Report({ report, erased }: { report: Counts; erased?: boolean }): ReactNode {
  const held = holdings(report)
  const [tone, Icon] = isQualified(report) ? ['warn', TriangleAlert] : erased ? ['good', CircleCheck] : ['', Info]
  return (
    <div className={`notice ${tone}`} role="status">
      <Icon aria-hidden />
      <span>
        <b>{!held ? 'Nothing was found under this id.' : erased ? `Erased ${held}.` : `This project holds ${held}.`}</b>
        {report.datasets.length > 0 && <> The cases {erased ? 'were' : 'are'} in <Text>{listed(report.datasets)}</Text>.</>}
        <br />
        <Text>{report.note}</Text>
      </span>
    </div>
  )
}
