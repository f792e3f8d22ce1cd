import { isEmpty, isObject, unwrap } from '../lib/json'

export type Part =
  | { type: 'text' | 'reasoning'; text: string }
  | { type: 'call'; id?: string; name: string; given: unknown }
  | { type: 'result'; id?: string; name?: string; value: unknown }
  | { type: 'media'; mime: string; base64: string }
  | { type: 'link'; uri: string }
  | { type: 'data'; value: unknown }

export interface Message {
  role: string
  parts: Part[]
  finish?: string
}

const text = (value: unknown) => (typeof value === 'string' && value !== '' ? value : undefined)

function partOf(part: unknown): Part {
  if (typeof part === 'string') return { type: 'text', text: part }
  if (!isObject(part)) return { type: 'data', value: part }
  const content = part.content ?? part.text
  if ((part.type === 'text' || part.type === 'reasoning') && typeof content === 'string') return { type: part.type, text: content }
  if (part.type === 'tool_call') return { type: 'call', id: text(part.id), name: text(part.name) ?? 'tool', given: unwrap(part.arguments) }
  if (part.type === 'tool_call_response') return { type: 'result', id: text(part.id), name: text(part.name), value: unwrap(part.response) }
  if (part.type === 'blob' && typeof content === 'string') return { type: 'media', mime: text(part.mime_type) ?? '', base64: content }
  if (part.type === 'uri' && typeof part.uri === 'string') return { type: 'link', uri: part.uri }
  return { type: 'data', value: part.type === 'json' && 'content' in part ? content : part }
}

const isMessage = (value: unknown): value is Record<string, unknown> & { role: string } => isObject(value) && typeof value.role === 'string' && ('parts' in value || 'content' in value)

/** The native API stores what it is given, which is often a chat completion's own messages. */
function partsOf(message: Record<string, unknown>): Part[] {
  if (Array.isArray(message.parts)) return message.parts.map(partOf)
  if (message.role === 'tool') return [partOf({ type: 'tool_call_response', id: message.tool_call_id, name: message.name, response: message.content })]
  const calls = (Array.isArray(message.tool_calls) ? message.tool_calls : []).map((call: unknown) =>
    isObject(call) && isObject(call.function) ? { ...call.function, id: call.id, type: 'tool_call' } : call,
  )
  return [...[message.content ?? []].flat(), ...calls].map(partOf)
}

/** The messages that a value holds, if it is made of them. */
export function messagesIn(value: unknown): Message[] | undefined {
  const list: unknown[] = Array.isArray(value) ? value : isObject(value) && Array.isArray(value.messages) && Object.keys(value).length === 1 ? value.messages : [value]
  if (list.length === 0 || !list.every(isMessage)) return undefined
  return list.map((message) => ({ role: message.role, finish: text(message.finish_reason), parts: partsOf(message).filter((part) => !('text' in part) || part.text !== '') }))
}

/** Any input or output as messages: what is not made of them was said by the given role. */
export function asMessages(value: unknown, role: string): Message[] {
  if (isEmpty(value)) return []
  return messagesIn(value) ?? (isObject(value) ? messagesIn(value.messages) : undefined) ?? [{ role, parts: [typeof value === 'string' ? partOf(value) : { type: 'data', value }] }]
}
