import { parseJson } from '../lib/json'
import { askForKey, keyFor } from './keys'
import type { operations } from './schema.gen'

interface Route {
  id: string
  method: string
  path: string
  scope: string
  inProject: boolean
}

/** A parameter may also be the text that the page's own URL holds. */
type Spelled<Parameters> = { [Name in keyof Parameters]: Parameters[Name] | string }

interface Arguments<Id extends keyof operations> {
  path?: operations[Id]['parameters']['path']
  query?: Spelled<NonNullable<operations[Id]['parameters']['query']>>
  body?: unknown
}

type JsonOf<Response> = Response extends { content: { 'application/json': infer Body } } ? Body : never
type Answer<Id extends keyof operations, Responses = operations[Id]['responses']> = JsonOf<Responses[keyof Responses & (200 | 201 | 202)]>

export interface Operation<Given, Result> {
  (given: Given, signal?: AbortSignal): Promise<Result>
  id: string
  file: (given: Given) => Promise<Blob>
}

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message)
  }
}

export function operation<Id extends keyof operations>(route: Route): Operation<Arguments<Id>, Answer<Id>> {
  const call = async (given: Arguments<Id>, signal?: AbortSignal) => {
    const text = await (await send(route, given, signal)).text()
    return (text === '' ? null : parseJson(text)) as Answer<Id>
  }
  return Object.assign(call, { id: route.id, file: async (given: Arguments<Id>) => (await send(route, given)).blob() })
}

interface Parts {
  path?: object
  query?: object
  body?: unknown
}

function address(route: Route, { path = {}, query = {} }: Parts): string {
  const project = route.inProject ? new URLSearchParams(location.search).get('project') : null
  const given = Object.entries({ project, ...query }).filter(([, value]) => value != null && value !== '')
  const filled = route.path.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(String(Reflect.get(path, name))))
  return `${filled}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`
}

/** Asks for a key as often as the daemon refuses one, until the person gives up. */
async function send(route: Route, parts: Parts, signal?: AbortSignal): Promise<Response> {
  const url = address(route, parts)
  const body = parts.body === undefined || parts.body instanceof Blob ? parts.body : new Blob([JSON.stringify(parts.body)], { type: 'application/json' })
  for (;;) {
    const key = keyFor(route.scope)
    const response = await fetch(url, { method: route.method, headers: key ? { 'X-Mcpd-Key': key } : {}, body, signal }).catch((cause: unknown) => {
      throw signal?.aborted ? cause : new ApiError(0, 'The daemon does not answer. Is it still running?')
    })
    if (response.ok) return response
    const error = new ApiError(response.status, await reason(response))
    if (error.status !== 401 && error.status !== 403) throw error
    if (key === keyFor(route.scope) && !(await askForKey(route.scope, key ? error.message : undefined))) {
      throw new ApiError(error.status, `This needs a key with the ${route.scope} scope.`)
    }
  }
}

async function reason(response: Response): Promise<string> {
  // A proxy in front of the daemon answers in its own way.
  const answer = (await response.json().catch(() => null)) as { error?: string } | null
  return answer?.error ?? `The server answered ${response.status}.`
}
