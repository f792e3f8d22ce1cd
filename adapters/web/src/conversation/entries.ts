// Each model call repeats the conversation so far. This tells it once, with each tool's result beside its call.
import type { Span } from '../api'
import { isEmpty, isObject, unwrap } from '../lib/json'
import { asMessages, type Message, type Part } from './messages'

export interface ToolUse {
  type: 'tool'
  id?: string
  name: string
  given: unknown
  /** What the model was told, which the span's output may differ from. */
  told?: { value: unknown }
  span?: Span
}

export type Piece = Exclude<Part, { type: 'call' | 'result' }> | ToolUse

export interface Entry {
  role: string
  pieces: Piece[]
  /** The model call that said it. */
  span?: Span
  /** Said before this trace began, and only brought along. */
  earlier?: boolean
}

/** Senders drop ids, and reorder arguments, between a call and its echo. */
function keyOf(role: string, part: Part): string {
  if ('text' in part) return `${role} ${part.type} ${part.text}`
  const content = part.type === 'call' ? [part.name, part.given] : part.type === 'result' ? part.value : part
  return `${part.type} ${JSON.stringify(content, (_, value: unknown) => (isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value))}`
}

const callIdOf = ({ attributes }: Span): unknown => Object.entries(isObject(attributes) ? attributes : {}).find(([name]) => /tool[._]?call[._]?id$/i.test(name))?.[1]

function take<Item>(items: Item[], ...tests: ((item: Item) => boolean)[]): Item | undefined {
  for (const test of tests) {
    const at = items.findIndex(test)
    if (at >= 0) return items.splice(at, 1)[0]
  }
}

class Telling {
  readonly entries: Entry[] = []
  private readonly told = new Map<string, number>()
  private readonly unanswered: ToolUse[] = []
  private readonly unrun: ToolUse[] = []
  private lastLength = -1

  exchange(input: Message[], output: Message[], span?: Span): void {
    const counts = new Map<string, number>()
    const isNew = (role: string, part: Part) => {
      const key = keyOf(role, part)
      const count = (counts.get(key) ?? 0) + 1
      counts.set(key, count)
      return count > (this.told.get(key) ?? 0)
    }
    const question = this.lastLength < 0 ? input.findLastIndex(({ role, parts }) => role === 'user' && parts.some((part) => part.type !== 'result')) : -1
    let continues = false
    input.forEach(({ role, parts }, at) => {
      const fresh = parts.filter((part) => isNew(role, part))
      // Where the last answer belongs, some frameworks put their own wording of it.
      if (continues && role === 'assistant' && at === this.lastLength) return
      continues ||= role !== 'system' && fresh.length < parts.length
      this.say({ role, earlier: at < question && role !== 'system' }, fresh)
    })
    for (const { role, parts, finish } of output) {
      // A span that two calls wrote to keeps the first one's tool call in the second one's answer.
      const answers = finish === 'stop' && parts.some((part) => part.type === 'text')
      const said = parts.filter((part) => !(answers && part.type === 'call' && !part.id && counts.has(keyOf(role, part))))
      said.forEach((part) => isNew(role, part))
      this.say({ role, span }, said)
    }
    if (span?.status === 'error' && output.length === 0) this.entries.push({ role: 'assistant', pieces: [], span })
    counts.forEach((count, key) => this.told.set(key, Math.max(count, this.told.get(key) ?? 0)))
    this.lastLength = input.length
  }

  ran(span: Span): void {
    const name = span.tool_name ?? span.name
    const id = callIdOf(span)
    const use = take(this.unrun, (use) => use.id !== undefined && use.id === id, (use) => use.name === name)
    if (use) use.span = span
    else this.entries.push({ role: span.type === 'tool_call' ? 'tool' : span.type, pieces: [{ type: 'tool', name, given: unwrap(span.input), span }] })
  }

  private say(entry: Omit<Entry, 'pieces'>, parts: Part[]): void {
    const pieces = parts.flatMap((part): Piece[] => {
      if (part.type === 'call') {
        const use: ToolUse = { ...part, type: 'tool' }
        this.unanswered.push(use)
        if (entry.span) this.unrun.push(use)
        return [use]
      }
      if (part.type !== 'result') return [part]
      const told = { value: part.value }
      const use = take(this.unanswered, ({ id }) => id !== undefined && id === part.id, ({ name }) => name === part.name, ({ id }) => !id || !part.id)
      if (use) use.told = told
      return use ? [] : [{ type: 'tool', name: part.name ?? 'tool', given: undefined, told }]
    })
    if (pieces.length > 0) this.entries.push({ ...entry, pieces })
  }
}

/** The conversation in a trace's spans, which come in the order of their starts. */
export function entriesOf(spans: Span[]): Entry[] {
  const telling = new Telling()
  const hasPayload = (span: Span) => !isEmpty(span.input) || !isEmpty(span.output)
  const spoken = spans.some((span) => span.type === 'model_generation' && hasPayload(span))
  const outer = spans.find((span) => hasPayload(span) && !['tool_call', 'retrieval', 'guardrail', 'embedding'].includes(span.type))
  if (!spoken) telling.exchange(asMessages(outer?.input, 'user'), [])
  for (const span of spans) {
    if (span.type === 'model_generation' && (spoken || span.status === 'error')) telling.exchange(asMessages(span.input, 'user'), asMessages(span.output, 'assistant'), span)
    if (['tool_call', 'retrieval', 'guardrail'].includes(span.type)) telling.ran(span)
  }
  if (!spoken) telling.exchange([], asMessages(outer?.output, 'assistant'))
  return questionFirst(telling.entries)
}

/** What ran before the first model call still ran after the question was asked. */
function questionFirst(entries: Entry[]): Entry[] {
  const opening = entries.findIndex(({ pieces }) => pieces.some((piece) => piece.type !== 'tool'))
  const answer = entries.findIndex(({ span }) => span)
  if (opening <= 0 || opening >= answer) return entries
  return [...entries.slice(opening, answer), ...entries.slice(0, opening), ...entries.slice(answer)]
}

/** Messages exactly as one span holds them. */
export function entriesIn(messages: Message[]): Entry[] {
  const telling = new Telling()
  telling.exchange(messages, [])
  return telling.entries.map((entry) => ({ ...entry, earlier: false }))
}

export const withoutHistory = (entries: Entry[]): Entry[] => entries.filter(({ role, earlier }) => role !== 'system' && !earlier)
