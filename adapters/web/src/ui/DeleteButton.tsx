import { useNavigate, type LinkProps } from '@tanstack/react-router'
import { Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { useForget } from '../api/hooks'
import { DialogButton } from './Dialog'

interface DeleteButtonProps {
  what: string
  /** For a row of a table. */
  small?: boolean
  remove: () => Promise<unknown>
  outdates?: { id: string }[]
  /** Where to go, if this page was the thing's own. */
  backTo?: LinkProps['to']
  /** What else goes, or stays. */
  children: ReactNode
}

export function DeleteButton({ what, small, remove, outdates, backTo, children }: DeleteButtonProps): ReactNode {
  const navigate = useNavigate()
  const forget = useForget()
  const leave = () => {
    forget()
    if (backTo) void navigate({ to: backTo, replace: true }).then(forget)
  }
  return (
    <DialogButton label={`Delete this ${what}`} icon={Trash2} bare={small ? 'icon' : 'button'} title={`Delete this ${what}?`} action="Delete" danger change={remove} outdates={outdates} onDone={leave}>
      <p>{children} This cannot be undone.</p>
    </DialogButton>
  )
}
