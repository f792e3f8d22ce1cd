import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { oneLine } from '../lib/json'
import { allVisible } from '../lib/visible'
import { Badge, type Tone } from '../ui/Labels'
import { Loaded } from '../ui/States'
import { Table, type Column } from '../ui/Table'
import { Text } from '../ui/Text'
import type { CredentialKind, Risk, Tool } from './types'

/** What a server or a system wrote: whole, as plain text, with no character hidden. */
export function Claimed({ children }: { children: string | null | undefined }): ReactNode {
  return <Text>{allVisible(children ?? '')}</Text>
}

/** It has no scroll bar of its own, behind which something that is being approved could hide. */
export function Source({ label, children }: { label: string; children: string }): ReactNode {
  return <pre className="well" role="group" aria-label={allVisible(label)}><Claimed>{children}</Claimed></pre>
}

export const descriptionOf = ({ definition }: Pick<Tool, 'definition'>): string => (definition?.description == null ? '' : oneLine(definition.description))

export const risks: Record<Risk, [label: string, tone: Tone]> = { READ_ONLY: ['Read-only', 'good'], UPDATE: ['Updates', 'warn'], DESTRUCTIVE: ['Destructive', 'bad'] }

export function RiskBadge({ of }: { of: Risk }): ReactNode {
  return <Badge tone={risks[of][1]}>{risks[of][0]}</Badge>
}

export const credentials: Record<CredentialKind, string> = {
  'user-oauth': 'Each user’s account, by OAuth',
  'user-secret': 'A token that each user pastes',
  'service-account': 'One service account',
  none: 'No credential',
}

export function Listed<Row>({ query, label, columns, empty }: { query: UseQueryResult<{ items: Row[] }>; label: string; columns: Column<Row>[]; empty: ReactNode }): ReactNode {
  return <Loaded query={query}>{({ items }) => (items.length > 0 ? <Table label={label} columns={columns} rows={items} /> : empty)}</Loaded>
}

export const commaList = (text = ''): string[] => text.split(',').map((item) => item.trim()).filter(Boolean)
