import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import { parseJson } from '../lib/json'

export class Refusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message)
  }
}

/** Fills a path, keeping each value within its segment. */
export const at = (parts: TemplateStringsArray, ...values: string[]): string => String.raw(parts, ...values.map(encodeURIComponent))

/** Leaves for the identity provider, which sends the person back to this page. */
export function signIn(options: { step_up?: '1' } = {}): Promise<never> {
  location.assign(`/portal/login?${new URLSearchParams({ return_to: location.pathname + location.search, ...options })}`)
  return new Promise(() => undefined)
}

export async function send<Answer>(method: string, path: string, body?: unknown): Promise<Answer> {
  const headers = { 'X-Mcpd-Portal': '1', 'Content-Type': 'application/json' }
  const response = await fetch(`/portal${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Refusal('unreachable', 'The portal does not answer.')
  })
  if (response.ok) return parseJson((await response.text()) || 'null') as Answer
  // A proxy in front of the portal answers in its own way.
  const { code = '', error = `The server answered ${response.status}.` } = (await response.json().catch(() => ({}))) as { code?: string; error?: string }
  if (code === 'login_required') return signIn()
  throw new Refusal(code, error)
}

export const call = <Answer>(method: string, path: string, body?: unknown): Promise<Answer> => send(method, `/api${path}`, body)

/** Every change outdates every read: a page of the portal has few. */
export const allReads = { id: 'portal' }

export function useGet<Answer>(path: string): UseQueryResult<Answer> {
  return useQuery({ queryKey: [allReads.id, path], queryFn: () => call<Answer>('GET', path) })
}

export const useList = <Item>(path: string): UseQueryResult<{ items: Item[] }> => useGet(path)
