import type { UseQueryResult } from '@tanstack/react-query'
import { CircleAlert, Inbox } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Pages } from '../api/hooks'
import { sentence } from '../lib/format'
import type { Search } from '../lib/search'
import { Text } from './Text'

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <i /><i /><i />
    </div>
  )
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="state">
      <Inbox aria-hidden />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  )
}

/** A list that its filters have emptied must not read as if nothing were stored. */
export function NoMatch({ what, query, children: otherwise }: { what: string; query: Search; children: ReactNode }): ReactNode {
  if (!Object.values(query).some(Boolean)) return otherwise
  return <Empty title={`No ${what} matches`}>{query.q ? 'Words match whole, and every filter must hold.' : 'Every filter must hold.'}</Empty>
}

export function Failure({ error, retry }: { error: Error; retry: () => void }): ReactNode {
  return (
    <div className="state failure" role="alert">
      <CircleAlert aria-hidden />
      <strong><Text>{sentence(error.message)}</Text></strong>
      <button onClick={retry}>Try again</button>
    </div>
  )
}

/** Why a change did not go through, beside the control that asked for it. */
export function Problem({ error }: { error: Error | null | undefined }): ReactNode {
  return error && <p className="notice bad" role="alert"><span><Text>{sentence(error.message)}</Text></span></p>
}

/** A list that is no table, and grows on request. */
export function Paged<Item>({ pages, children }: { pages: Pages<Item>; children: (items: Item[]) => ReactNode }): ReactNode {
  if (pages.error) return <Failure error={pages.error} retry={pages.retry} />
  return pages.isPending ? <Loading /> : <div className="stack">{children(pages.items)}{pages.hasMore && <button disabled={pages.isFetching} onClick={pages.loadMore}>Show more</button>}</div>
}

export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children: (data: Data) => ReactNode }): ReactNode {
  if (query.error) return <Failure error={query.error} retry={() => void query.refetch()} />
  return query.data === undefined ? <Loading /> : children(query.data)
}
