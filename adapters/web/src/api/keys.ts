// Keys are kept by scope, for this tab only, and the questions for missing ones queue here.

export interface KeyQuestion {
  scope: string
  /** Why the key that was tried did not do. */
  refusal?: string
  answer: (key: string | null) => void
}

const prefix = 'mcpd.key.'
const waiting = new Map<string, { question: KeyQuestion; answered: Promise<boolean> }>()
const listeners = new Set<() => void>()
const notify = () => listeners.forEach((listener) => listener())
const held = () => Object.keys(sessionStorage).filter((name) => name.startsWith(prefix))

/** One key often holds several scopes, so the read key is tried before the person is asked. */
export const keyFor = (scope: string): string | null => sessionStorage.getItem(prefix + scope) ?? sessionStorage.getItem(prefix + 'read')

export const hasKeys = (): boolean => held().length > 0

export const openQuestion = (): KeyQuestion | undefined => waiting.values().next().value?.question

export function watchKeys(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/** Resolves to whether a key was given. Requests that need one scope share one question. */
export function askForKey(scope: string, refusal?: string): Promise<boolean> {
  const asked = waiting.get(scope)
  if (asked) return asked.answered
  const { promise: answered, resolve } = Promise.withResolvers<boolean>()
  const answer = (key: string | null) => {
    if (key) sessionStorage.setItem(prefix + scope, key)
    waiting.delete(scope)
    notify()
    resolve(Boolean(key))
  }
  waiting.set(scope, { question: { scope, refusal, answer }, answered })
  notify()
  return answered
}

/** The reload drops what the keys have read, too. */
export function forgetKeys(): void {
  held().forEach((name) => sessionStorage.removeItem(name))
  location.reload()
}
