import { Link } from '@tanstack/react-router'
import { ClipboardList, Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { download, jsonFile } from '../../lib/files'
import { plural } from '../../lib/format'
import { DeleteButton } from '../../ui/DeleteButton'
import { Capture } from '../datasets/Capture'

export function Actions({ detail }: { detail: Schema<'TraceDetail'> }): ReactNode {
  const { trace_id, span_count } = detail.trace
  return (
    <>
      <Capture key={trace_id} trace_id={trace_id} />
      <Link className="button" to="/audit" search={{ target: trace_id }}><ClipboardList aria-hidden />Who read this</Link>
      <button aria-label="Download as JSON" title="Download as JSON" onClick={() => download(`trace-${trace_id}.json`, jsonFile(detail))}><Download aria-hidden /></button>
      <DeleteButton what="trace" backTo="/traces" remove={() => api.deleteTrace({ path: { trace_id } })}>That removes its {plural(span_count, 'span')}, with their logs, scores, feedback and notes.</DeleteButton>
    </>
  )
}
