import type { ReactNode } from 'react'
import { unwrap } from '../lib/json'
import { Labelled } from '../ui/Value'
import { entriesIn } from './entries'
import { messagesIn } from './messages'
import { Thread } from './Thread'

/** An input or an output: as a conversation if it holds messages, else as a value. */
export function Payload({ title, value }: { title: string; value: unknown }): ReactNode {
  const entries = entriesIn(messagesIn(value) ?? [])
  if (entries.length === 0) return <Labelled title={title} value={unwrap(value)} />
  return <section className="stack tight"><h3 className="muted">{title}</h3><Thread entries={entries} /></section>
}
