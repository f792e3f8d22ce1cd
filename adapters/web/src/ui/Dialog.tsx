import { useEffect, useId, useRef, type ReactNode } from 'react'
import { Problem } from './States'
import { Text } from './Text'

interface DialogProps {
  title: string
  /** What the confirming button says. */
  action: string
  danger?: boolean
  busy?: boolean
  error?: Error | null
  onSubmit: (fields: Record<string, string>, form: FormData) => void
  onClose: () => void
  children: ReactNode
}

/** A form in the browser's own modal dialog, which holds the focus and closes on Escape. */
export function Dialog({ title, action, danger, busy, error, onSubmit, onClose, children }: DialogProps): ReactNode {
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
          <button type="button" onClick={onClose}>Cancel</button>
          <button className={danger ? 'danger' : 'primary'} disabled={busy}>{action}</button>
        </footer>
      </Form>
    </dialog>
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
      {hint && <small>{hint}</small>}
    </label>
  )
}
