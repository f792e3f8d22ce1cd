import type { LucideIcon } from 'lucide-react'
import { useEffect, useId, useRef, useState, type ReactNode } from 'react'
import { useChange } from '../api/hooks'
import { visible } from '../lib/visible'
import { Problem } from './States'
import { Text } from './Text'

interface DialogProps {
  title: string
  /** What the confirming button says. */
  action: string
  dismiss?: string
  danger?: boolean
  busy?: boolean
  error?: Error | null
  onSubmit: (fields: Record<string, string>, form: FormData) => void
  onClose: () => void
  children: ReactNode
}

/** A form in the browser's own modal dialog, which holds the focus and closes on Escape. */
export function Dialog({ title, action, dismiss = 'Cancel', danger, busy, error, onSubmit, onClose, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null)
  const heading = useId()
  useEffect(() => {
    const opener = document.activeElement
    dialog.current?.showModal()
    return () => void (opener instanceof HTMLElement && opener.focus())
  }, [])
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <Form onSubmit={onSubmit}>
        <h2 id={heading}><Text>{title}</Text></h2>
        {children}
        <Problem error={error} />
        <footer>
          <button type="button" onClick={onClose}>{dismiss}</button>
          <button className={danger ? 'danger' : 'primary'} disabled={busy}>{action}</button>
        </footer>
      </Form>
    </dialog>
  )
}

interface DialogButtonProps<Result> extends Pick<DialogProps, 'title' | 'action' | 'dismiss' | 'danger' | 'children'> {
  label: string
  icon: LucideIcon
  primary?: boolean
  /** Shows the icon alone: as a button of its own, or small, for a row of a table. */
  bare?: 'button' | 'icon'
  change: (fields: Record<string, string>, form: FormData) => Promise<Result>
  outdates?: { id: string }[]
  onDone?: (result: Result) => void
}

/** A button that asks before it makes a change. The dialog stays, with the reason, if the change is refused. */
export function DialogButton<Result>({ label, icon: Icon, primary, bare, change, outdates = [], onDone, ...dialog }: DialogButtonProps<Result>): ReactNode {
  const [open, setOpen] = useState(false)
  const send = useChange(async (given: Parameters<typeof change>) => {
    const result = await change(...given)
    setOpen(false)
    onDone?.(result)
  }, ...outdates)
  const name = bare && visible(label)
  const show = () => {
    send.reset()
    setOpen(true)
  }
  return (
    <>
      <button className={primary ? 'primary' : bare} aria-label={name} title={name} onClick={show}><Icon aria-hidden />{!bare && label}</button>
      {open && <Dialog {...dialog} busy={send.isPending} error={send.error} onSubmit={(...given) => send.mutate(given)} onClose={() => setOpen(false)} />}
    </>
  )
}

interface FormProps extends Pick<DialogProps, 'onSubmit' | 'children'> {
  className?: string
  role?: 'search'
}

export function Form({ onSubmit, className = 'stack', role, children }: FormProps): ReactNode {
  return (
    <form
      className={className}
      role={role}
      onSubmit={(event) => {
        event.preventDefault()
        const form = new FormData(event.currentTarget, event.nativeEvent.submitter)
        onSubmit(Object.fromEntries([...form].map(([name, value]) => [name, String(value)])), form)
      }}
    >
      {children}
    </form>
  )
}

export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
      {hint && <small><Text>{hint}</Text></small>}
    </label>
  )
}
