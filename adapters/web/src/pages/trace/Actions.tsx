import { Link, useNavigate } from '@tanstack/react-router'
import { ClipboardList, Download, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useChange, useForget } from '../../api/hooks'
import { download, jsonFile } from '../../lib/files'
import { plural } from '../../lib/format'
import { Dialog } from '../../ui/Dialog'

export function Actions({ detail }: { detail: Schema<'TraceDetail'> }): ReactNode {
  const { trace_id, span_count } = detail.trace
  const [deleting, setDeleting] = useState(false)
  const navigate = useNavigate()
  const forget = useForget()
  const remove = useChange(async () => {
    await api.deleteTrace({ path: { trace_id } })
    forget()
    await navigate({ to: '/traces', replace: true })
  })
  return (
    <>
      <Link className="button" to="/audit" search={{ target: trace_id }}><ClipboardList aria-hidden />Who read this</Link>
      <button aria-label="Download as JSON" title="Download as JSON" onClick={() => download(`trace-${trace_id}.json`, jsonFile(detail))}><Download aria-hidden /></button>
      <button aria-label="Delete this trace" title="Delete this trace" onClick={() => setDeleting(true)}><Trash2 aria-hidden /></button>
      {deleting && (
        <Dialog title="Delete this trace?" action="Delete" danger busy={remove.isPending} error={remove.error} onSubmit={() => remove.mutate(undefined)} onClose={() => setDeleting(false)}>
          <p>This removes its {plural(span_count, 'span')}, with their logs, scores, feedback and notes. It cannot be undone.</p>
        </Dialog>
      )}
    </>
  )
}
