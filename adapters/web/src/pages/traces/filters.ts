import { usePeriod } from '../../lib/period'
import { pick, useView, type Search } from '../../lib/search'
import type { Filter } from '../../ui/Filters'

export const correlationFilters: Filter[] = [
  { name: 'user_id', label: 'User' },
  { name: 'session_id', label: 'Session' },
  { name: 'thread_id', label: 'Thread' },
  { name: 'release', label: 'Release', suggest: true },
  { name: 'environment', label: 'Environment', suggest: true },
  { name: 'service_name', label: 'Service', suggest: true },
  { name: 'service_version', label: 'Service version', suggest: true },
  { name: 'resource_id', label: 'Resource' },
  { name: 'request_id', label: 'Request' },
  { name: 'run_id', label: 'Run' },
  { name: 'experiment_id', label: 'Experiment' },
]

/** With q and status, all that the API takes: a monitor links to its traces by any of them. */
export const traceFilters: Filter[] = [
  { name: 'name', label: 'Name', suggest: true },
  { name: 'model', label: 'Model', suggest: true },
  { name: 'tool', label: 'Tool', suggest: true },
  { name: 'tag', label: 'Tag' },
  ...correlationFilters,
  { name: 'min_duration_ms', label: 'At least, in ms', numeric: true },
  { name: 'max_duration_ms', label: 'At most, in ms', numeric: true },
  { name: 'min_cost_usd', label: 'At least, in $', numeric: true },
  { name: 'max_cost_usd', label: 'At most, in $', numeric: true },
  { name: 'score_name', label: 'Score' },
  { name: 'min_score', label: 'Score at least', numeric: true },
  { name: 'max_score', label: 'Score at most', numeric: true },
]

/** What the URL asks of a list, as the API's parameters. */
export function useListQuery(filters: readonly Filter[], others: string[] = [], range?: string): Search {
  const [view] = useView()
  return { ...usePeriod(view, range).window, ...pick(view, [...filters.map(({ name }) => name), ...others]) }
}
