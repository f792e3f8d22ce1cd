import { Download, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { api } from '../../api'
import { useChange, useForget } from '../../api/hooks'
import { download, jsonFile } from '../../lib/files'
import { useView } from '../../lib/search'
import { Dialog, Field, Form } from '../../ui/Dialog'
import { Card } from '../../ui/Page'
import { Problem } from '../../ui/States'
import { Text } from '../../ui/Text'
import { holdings, Report } from './Report'

/** The id that is typed stays out of the URL, and so out of the browser's history. */
export function Person(): ReactNode {
  const [view] = useView()
  const [confirming, setConfirming] = useState(false)
  const forget = useForget()
  const lookup = useChange((user_id: string) => api.exportSubject({ path: { user_id }, query: { counts_only: true } }))
  const path = { user_id: lookup.variables ?? '' }
  const save = useChange(async () => download('person.jsonl', await api.exportSubject.file({ path })))
  const erase = useChange(async () => {
    const report = await api.eraseSubject({ path })
    forget()
    setConfirming(false)
    return { erased_at: new Date().toISOString(), ...report }
  })
  const find = ({ user_id = '' }) => {
    erase.reset()
    save.reset()
    lookup.mutate(user_id)
  }
  return (
    <Card title="A person's data">
      <div className="stack">
        <p className="muted">See, download or erase all that this project holds about someone. The audit log records each.</p>
        <Form className="row" onSubmit={find}>
          <input className="grow" name="user_id" aria-label="User id" placeholder="The id that your application gave them, or its digest" defaultValue={view.user_id} required autoComplete="off" />
          <button className="primary" disabled={lookup.isPending}>Look up</button>
        </Form>
        <Problem error={lookup.error ?? save.error} />
        {erase.data ? (
          <>
            <Report report={erase.data} erased />
            <div className="row"><button onClick={() => download('erasure-report.json', jsonFile(erase.data))}><Download aria-hidden />Download the report</button></div>
          </>
        ) : lookup.data && (
          <>
            <Report report={lookup.data} />
            <div className="row">
              <button disabled={save.isPending} onClick={() => save.mutate(undefined)}><Download aria-hidden />Download their data</button>
              <button className="danger" onClick={() => setConfirming(true)}><Trash2 aria-hidden />Erase this person</button>
            </div>
          </>
        )}
      </div>
      {confirming && lookup.data && (
        <Dialog title="Erase this person?" action="Erase" danger busy={erase.isPending} error={erase.error} onSubmit={() => erase.mutate(undefined)} onClose={() => setConfirming(false)}>
          <p>This removes {holdings(lookup.data) || 'whatever has arrived'} about <b><Text>{path.user_id}</Text></b> from the project <b><Text>{lookup.data.project}</Text></b>. It cannot be undone.</p>
          <Field label="Type erase to confirm"><input required pattern="[Ee]rase" title="The word erase" autoComplete="off" /></Field>
        </Dialog>
      )}
    </Card>
  )
}
