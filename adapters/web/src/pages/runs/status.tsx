import type { ReactNode } from 'react'
import { capital } from '../../lib/format'
import { Badge, type Tone } from '../../ui/Labels'

const tones: Record<string, Tone> = { succeeded: 'good', failed: 'bad', running: 'busy', queued: 'busy', pending: 'busy', waiting: 'warn', retrying: 'warn' }

export const toneOf = (status: string | undefined): Tone => tones[status ?? ''] ?? 'plain'

export function Status({ of }: { of: string }): ReactNode {
  return <Badge tone={toneOf(of)}>{capital(of)}</Badge>
}

/** An id begins with the time, so its end tells runs apart. */
export const shortRun = (id: string): string => id.slice(-8)

export const lengthOf = ({ started_at, ended_at }: { started_at: string; ended_at: string | null }): number | null =>
  ended_at ? Date.parse(ended_at) - Date.parse(started_at) : null
