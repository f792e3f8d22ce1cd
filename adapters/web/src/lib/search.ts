import { useNavigate, useSearch } from '@tanstack/react-router'

/** A view's state, as its URL holds it. */
export type Search = Record<string, string | undefined>

export function useView(): [Search, (changes: Search, options?: { replace?: boolean }) => void] {
  const navigate = useNavigate()
  const search = useSearch({ from: '__root__' })
  return [search, (changes, options) => void navigate({ to: '.', search: (now) => ({ ...now, ...changes }), resetScroll: false, ...options })]
}

export function pick<Name extends string>(search: Search, names: readonly Name[]): Partial<Record<Name, string>> {
  return Object.fromEntries(names.filter((name) => search[name]).map((name) => [name, search[name]])) as Partial<Record<Name, string>>
}
