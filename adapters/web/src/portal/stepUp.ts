import { Refusal, signIn } from './api'

export type Fields = Record<string, string>

interface Kept {
  page: string
  form: string
  fields: Fields
  at: number
}

const slot = 'mcpd-portal-form'
const freshFor = 5 * 60_000

/** The form that this tab left for a second factor. It is handed back once. */
const kept = JSON.parse(sessionStorage.getItem(slot) ?? 'null') as Kept | null
sessionStorage.removeItem(slot)

// The browser's Back button also leads here, with no second factor given.
const wentBack = performance.getEntriesByType('navigation').some((entry) => (entry as PerformanceNavigationTiming).type === 'back_forward')
const returned = kept?.page === location.pathname && !wentBack ? kept : undefined
let reopened = false

export const keptFields = (form: string): Fields | undefined => (!reopened && returned?.form === form ? returned.fields : undefined)

export function forgetForm(): void {
  reopened = true
}

/** Sends the person for a second factor, unless they have just given one. */
export function stepUp(form: string, fields: Fields): Promise<never> {
  if (returned && Date.now() - returned.at < freshFor) {
    throw new Refusal('mfa_required', 'You gave a second factor, but the exchanged token does not show it. The identity provider must carry auth_time, and acr or amr, through token exchange.')
  }
  const shareable = Object.fromEntries(Object.entries(fields).filter(([name]) => !name.endsWith('secret')))
  sessionStorage.setItem(slot, JSON.stringify({ page: location.pathname, form, fields: shareable, at: Date.now() } satisfies Kept))
  return signIn({ step_up: '1' })
}
