import { Bot, Box, CircleDot, DatabaseSearch, Grip, ShieldCheck, Sparkles, Workflow, Wrench, type LucideIcon } from 'lucide-react'
import type { Span } from '../api'

const kinds = new Map<string, [string, LucideIcon]>([
  ['agent_run', ['Agent', Bot]],
  ['model_generation', ['Model call', Sparkles]],
  ['embedding', ['Embedding', Grip]],
  ['tool_call', ['Tool call', Wrench]],
  ['retrieval', ['Retrieval', DatabaseSearch]],
  ['guardrail', ['Guardrail', ShieldCheck]],
  ['workflow_run', ['Workflow', Workflow]],
  ['workflow_step', ['Workflow step', CircleDot]],
  ['generic', ['Span', Box]],
])

export const kindOf = (type: string): [label: string, icon: LucideIcon] => kinds.get(type) ?? [type, Box]

export const errorText = ({ error }: Span): string => [error?.type, error?.message].filter(Boolean).join(': ') || 'It failed, and gave no reason.'
