import { Link } from '@tanstack/react-router'
import { Check, Copy } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { date, none } from '../lib/format'
import { visible } from '../lib/visible'
import { Text } from './Text'

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'plain'

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: string }): ReactNode {
  return <span className={`badge ${tone}`}><Text>{children}</Text></span>
}

export function Time({ at }: { at: string | null | undefined }): ReactNode {
  return at ? <time dateTime={at} title={at}>{date(at)}</time> : none
}

/** A person, by the start of their digest. */
export function UserLink({ id }: { id: string | null | undefined }): ReactNode {
  return id && <Link className="id" to="/traces" search={{ user_id: id }} title={visible(id)}><Text>{shortUser(id)}</Text></Link>
}

export const shortUser = (id: string): string => (/^sha256:[0-9a-f]{24}$/.test(id) ? id.slice(7, 17) : id)

export function TraceLink({ id, span, project, children }: { id: string | null | undefined; span?: string | null; project?: string | null; children?: ReactNode }): ReactNode {
  return id && (
    <Link className={children ? undefined : 'id'} to="/traces/$id" params={{ id }} search={{ span: span ?? undefined, ...(project && { project }) }}>
      {children ?? <Text>{id.slice(0, 8)}</Text>}
    </Link>
  )
}

/** A share from 0 to 1, beside the figure that it repeats. */
export function Meter({ share, tone = 'busy' }: { share: number; tone?: Tone }): ReactNode {
  return <span className={`meter ${tone}`} aria-hidden><i style={{ width: `${Math.max(0, Math.min(1, share || 0)) * 100}%` }} /></span>
}

export function CopyButton({ text, label }: { text: () => string; label: string }): ReactNode {
  const [copied, setCopied] = useState(false)
  const copy = async () => {
    await navigator.clipboard.writeText(text())
    setCopied(true)
    setTimeout(() => setCopied(false), 1500)
  }
  // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
  return isSecureContext && (
    <button className="icon" aria-label={label} title={label} onClick={() => void copy()}>
      {copied ? <Check aria-hidden /> : <Copy aria-hidden />}
    </button>
  )
}

export function Snippet({ code, label }: { code: string; label: string }): ReactNode {
  return (
    <div className="snippet">
      <pre tabIndex={0} role="group" aria-label={label}><Text>{code}</Text></pre>
      <CopyButton text={() => code} label={`Copy ${label}`} />
    </div>
  )
}
