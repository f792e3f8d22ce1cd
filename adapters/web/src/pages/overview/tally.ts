import type { Schema } from '../../api'

export type Tally = Schema<'Tally'>

/** A tally counts traces, except by model or tool, where it counts those calls. */
export const counted = (tally: Tally): number => tally.traces ?? tally.model_calls + tally.tool_calls

export const countsCalls = (by: string | undefined): boolean => by === 'model' || by === 'tool'
