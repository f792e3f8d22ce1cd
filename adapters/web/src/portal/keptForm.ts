export type Fields = Record<string, string>

interface Kept {
  page: string
  sub: string
  form: string
  fields: Fields
}

const slot = 'mcpd-portal-form'

/** The form that this tab left for the identity provider. It is handed back once. */
let returned = JSON.parse(sessionStorage.getItem(slot) ?? 'null') as Kept | null
sessionStorage.removeItem(slot)

export const keptFields = (sub: string, form: string): Fields | undefined => (returned?.page === location.pathname && returned.sub === sub && returned.form === form ? returned.fields : undefined)

/** Keeps a form while it is being sent, in case the answer is a trip to the provider. A field whose name ends in "secret" is left out. */
export async function keeping(sub: string, form: string, fields: Fields, send: () => Promise<unknown>): Promise<void> {
  const shareable = Object.fromEntries(Object.entries(fields).filter(([name]) => !name.endsWith('secret')))
  sessionStorage.setItem(slot, JSON.stringify({ page: location.pathname, sub, form, fields: shareable } satisfies Kept))
  await send().finally(() => sessionStorage.removeItem(slot))
}

export function forgetForm(): void {
  returned = null
}
