import { useSyncExternalStore, type ReactNode } from 'react'
import { openQuestion, watchKeys } from '../api/keys'
import { Dialog, Field } from '../ui/Dialog'

const purposes: Record<string, string> = {
  read: 'see traces and charts',
  write: 'add feedback, scores and datasets',
  admin: 'erase, delete and read the audit log',
  execute: 'start, signal and cancel runs',
}

export function KeyDialog(): ReactNode {
  const question = useSyncExternalStore(watchKeys, openQuestion)
  if (!question) return null
  const { scope, refusal, answer } = question
  return (
    <Dialog
      key={scope + refusal}
      title={`This needs ${/^[aeiou]/.test(scope) ? 'an' : 'a'} ${scope} key`}
      action="Use key"
      error={refusal ? new Error(refusal) : null}
      onSubmit={({ key = '' }) => answer(key.trim())}
      onClose={() => answer(null)}
    >
      <p className="muted">
        Give a key with the <b>{scope}</b> scope{purposes[scope] && `, which can ${purposes[scope]}`}. It is kept for this tab only.
      </p>
      <Field label="API key">
        <input name="key" type="password" required pattern="[ -~]+" title="A key is plain ASCII text." autoComplete="off" />
      </Field>
    </Dialog>
  )
}
