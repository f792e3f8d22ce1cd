import type { CatalogTool } from '../types'

// Common proxies refuse a request line of 8 KiB.
const longestList = 4000

const namesOf = (tools: CatalogTool[]) => tools.map(({ name }) => name).join()

/** The query for the ticked tools. Where there is room it names what is kept, so that a tool approved later does not slip into a narrowed system. */
export function filterFor(tools: CatalogTool[], unticked: ReadonlySet<string>, readOnly: boolean): string {
  const ticked = tools.filter(({ name }) => !unticked.has(name))
  const systems = new Set(ticked.map(({ system }) => system))
  const [kept, excluded] = [namesOf(ticked), namesOf(tools.filter(({ name, system }) => systems.has(system) && unticked.has(name)))]
  const parameters = []
  if (excluded && kept.length <= Math.max(longestList, excluded.length)) parameters.push(`tools=${kept}`)
  else if (ticked.length < tools.length) parameters.push(`systems=${[...systems].join()}`, excluded && `exclude=${excluded}`)
  if (readOnly) parameters.push('access=read')
  return parameters.length > 0 ? `?${parameters.filter(Boolean).join('&')}` : ''
}
