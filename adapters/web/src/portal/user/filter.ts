import type { CatalogTool } from '../types'

/** The query for the ticked tools. It names what is kept, so that a tool approved later does not slip into a narrowed system. */
export function filterFor(tools: CatalogTool[], unticked: ReadonlySet<string>, readOnly: boolean): string {
  const ticked = tools.filter(({ name }) => !unticked.has(name))
  const systems = new Set(ticked.map(({ system }) => system))
  const parameters = []
  if (tools.some(({ name, system }) => systems.has(system) && unticked.has(name))) parameters.push(`tools=${ticked.map(({ name }) => name).join()}`)
  else if (ticked.length < tools.length) parameters.push(`systems=${[...systems].join()}`)
  if (readOnly) parameters.push('access=read')
  return parameters.length > 0 ? `?${parameters.join('&')}` : ''
}
