import { Braces, Columns3, GitFork, Hourglass, Layers, Radio, Repeat, SquareFunction, Workflow, type LucideIcon } from 'lucide-react'
import type { Schema } from '../../api'
import { count } from '../../lib/format'

export type Step = Schema<'WorkflowStep'>
export type Reached = Schema<'RunStep'>

export const icons: Record<string, LucideIcon> = { task: SquareFunction, sleep: Hourglass, wait: Radio, set: Braces, branch: GitFork, loop: Repeat, parallel: Columns3, map: Layers, child: Workflow }

export interface Lane {
  label: string
  steps: Step[]
  /** Run once for each turn or item. */
  repeats?: boolean
  fallback?: boolean
}

/** The lists of steps that a step holds. */
export function lanesOf(step: Step): Lane[] {
  const lanes: (Omit<Lane, 'steps'> & { steps?: Step[] })[] = [
    ...(step.cases ?? []).map(({ when, steps }) => ({ label: when, steps })),
    { label: 'otherwise', steps: step.else },
    ...Object.entries(step.branches ?? {}).map(([label, steps]) => ({ label, steps })),
    { label: step.kind === 'map' ? `each of ${step.items}` : step.while ? `while ${step.while}` : `${step.max} times`, steps: step.steps, repeats: true },
    { label: 'on timeout', steps: step.on_timeout, fallback: true },
    { label: 'on error', steps: step.on_error, fallback: true },
  ]
  return lanes.filter((lane): lane is Lane => Boolean(lane.steps?.length))
}

export function aboutStep(step: Step): string {
  const subject = step.task ?? step.signal ?? step.duration ?? step.definition ?? Object.keys(step.values ?? {}).join(', ')
  return subject && subject !== step.id ? `${step.kind} · ${subject}` : step.kind
}

export function progressOf({ status, done = 0, items, attempts }: Reached): string {
  if (items) return `${status} · ${count(done)} of ${count(items)}`
  return attempts > 1 ? `${status} · ${attempts} attempts` : status
}

/** What follows the id in a key: the turn or item of each loop and map around the step. */
export const placeOf = ({ key, id }: Reached): string => key.slice(id.length)

/** The step that a reader looks for first: where the run failed, else where it stands. */
export function mostTelling(steps: Reached[], failedAt?: string): Reached | undefined {
  const holders = new Set(steps.map(({ parent }) => parent))
  return steps.find(({ key }) => key === failedAt) ?? steps.find(({ key, ended_at }) => !ended_at && !holders.has(key))
}
