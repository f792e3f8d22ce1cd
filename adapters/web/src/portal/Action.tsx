import { ShieldCheck, type LucideIcon } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { useChange } from '../api/hooks'
import { visible } from '../lib/visible'
import { Dialog } from '../ui/Dialog'
import { allReads } from './api'
import { forgetForm, keeping, keptFields, type Fields } from './keptForm'
import { stepUp, useSession } from './session'

interface ActionProps {
  /** Also tells this form from the others of its page. */
  title: string
  label: string
  icon: LucideIcon
  /** What the confirming button says; by default, the label. */
  action?: string
  look?: 'primary' | 'icon'
  danger?: boolean
  change: (fields: Fields) => Promise<unknown>
  /** The form, filled with what it held before a visit to the identity provider. */
  children: (kept: Partial<Fields>) => ReactNode
}

/** A button whose form survives a visit to the identity provider. */
export function Action({ title, label, icon: Icon, action = label, look, danger, change, children }: ActionProps): ReactNode {
  const { sub = '', fresh_mfa } = useSession().data ?? {}
  const [kept, setKept] = useState(() => keptFields(sub, title))
  const [open, setOpen] = useState(Boolean(kept))
  const close = () => {
    forgetForm()
    setKept(undefined)
    setOpen(false)
  }
  const send = useChange(async (fields: Fields) => {
    await keeping(sub, title, fields, () => change(fields).catch(stepUp))
    close()
  }, allReads)
  const name = look === 'icon' ? visible(title) : undefined
  return (
    <>
      <button className={look} aria-label={name} title={name} onClick={() => (send.reset(), setOpen(true))}><Icon aria-hidden />{!name && label}</button>
      {open && (
        <Dialog title={title} action={action} danger={danger} busy={send.isPending} error={send.error} onSubmit={(fields) => send.mutate(fields)} onClose={close}>
          {kept && fresh_mfa && !send.error && <p className="notice good" role="status"><ShieldCheck aria-hidden /><span>Your second factor is confirmed. Submit this again.</span></p>}
          {children(kept ?? {})}
        </Dialog>
      )}
    </>
  )
}
