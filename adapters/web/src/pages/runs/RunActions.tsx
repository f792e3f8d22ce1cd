import { Ban, Radio, RotateCcw } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { jsonText } from '../../lib/json'
import { DialogButton, Field } from '../../ui/Dialog'

export const readsOfRuns = [api.getRun, api.listRuns, api.listRunEvents, api.listRunSteps, api.getStepCause]

export function RunActions({ run }: { run: Schema<'Run'> }): ReactNode {
  const path = { run_id: run.id }
  if (run.status === 'failed' && !run.parent_id) {
    return (
      <DialogButton label="Retry" icon={RotateCcw} title="Resume this run?" action="Resume" outdates={readsOfRuns} change={() => api.retryRun({ path })}>
        <p>It goes on from the step that failed. Steps that succeeded do not run again.</p>
      </DialogButton>
    )
  }
  return !run.ended_at && (
    <>
      <DialogButton label="Send a signal" icon={Radio} primary={run.waiting_for.length > 0} title="Send a signal" action="Send" outdates={readsOfRuns}
        change={({ name = '', payload = '' }) => api.signalRun({ path: { ...path, name }, body: jsonText(payload) })}>
        <Field label="Name" hint="A signal that no step waits for yet is kept for the next that does."><input name="name" required defaultValue={run.waiting_for[0]} autoComplete="off" /></Field>
        <Field label="Payload, as JSON"><textarea name="payload" rows={4} placeholder='{"approved": true}' spellCheck={false} /></Field>
      </DialogButton>
      <DialogButton label="Cancel the run" icon={Ban} title="Cancel this run?" action="Cancel it" dismiss="Keep it" danger outdates={readsOfRuns} change={() => api.cancelRun({ path })}>
        <p>Its children are cancelled too, and its workers are told to stop. It cannot be resumed.</p>
      </DialogButton>
    </>
  )
}
