import { useInfiniteQuery, useMutation, useQuery, useQueryClient, type UseMutationResult, type UseQueryResult } from '@tanstack/react-query'
import { useEffect, useMemo, useRef } from 'react'
import { api } from '.'
import { useView } from '../lib/search'
import type { Operation } from './operation'

interface ReadOptions {
  enabled?: boolean
  /** Milliseconds between reads. Never for an audited operation: see useOnChange. */
  poll?: number | false
  /** Show the last answer while one for other arguments loads. */
  keep?: boolean
  /** Keep nothing once the page is left, so that the next visit reads it anew. */
  fresh?: boolean
}

export function useRead<Given, Result>(read: Operation<Given, Result>, given: NoInfer<Given>, { enabled, poll = false, keep, fresh }: ReadOptions = {}): UseQueryResult<Result> {
  return useQuery<Result>({
    queryKey: [read.id, given],
    queryFn: ({ signal }) => read(given, signal),
    enabled,
    // Polling on after a refusal would ask for a key again and again.
    refetchInterval: (query) => !query.state.error && poll,
    placeholderData: keep ? (last) => last : undefined,
    ...(fresh && { gcTime: 0 }),
  })
}

export interface Pages<Item> {
  items: Item[]
  isPending: boolean
  error: Error | null
  hasMore: boolean
  isFetching: boolean
  loadMore: () => void
  retry: () => void
  /** Reads the first page again, and lets go of the others. */
  restart: () => void
}

export function usePages<Given extends { query?: object }, Page extends { items: unknown[]; next_cursor: string | null }>(
  list: Operation<Given, Page>,
  given: NoInfer<Given>,
  { limit = 100, enabled, fresh = false, poll = false }: Omit<ReadOptions, 'keep'> & { limit?: number } = {},
): Pages<Page['items'][number]> & { first?: Page } {
  const client = useQueryClient()
  const queryKey = [list.id, given, 'pages']
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam, signal }) => list({ ...given, query: { ...given.query, limit, cursor: pageParam } }, signal),
    enabled,
    initialPageParam: '',
    getNextPageParam: (page) => page.next_cursor,
    ...(fresh && { gcTime: 0 }),
    // A poll reads every loaded page again, so it ends with the first.
    refetchInterval: ({ state }) => !state.error && state.data?.pages.length === 1 && poll,
  })
  return {
    items: useMemo(() => query.data?.pages.flatMap((page) => page.items) ?? [], [query.data]),
    first: query.data?.pages[0],
    isPending: query.isPending,
    error: query.error,
    hasMore: query.hasNextPage,
    isFetching: query.isFetching,
    loadMore: () => void query.fetchNextPage({ cancelRefetch: false }),
    retry: () => void (query.isFetchNextPageError ? query.fetchNextPage() : query.refetch()),
    restart: () => {
      client.setQueryData<typeof query.data>(queryKey, (data) => data && { pages: data.pages.slice(0, 1), pageParams: data.pageParams.slice(0, 1) })
      void query.refetch()
    },
  }
}

export function useProject(): string | undefined {
  const [{ project }] = useView()
  const home = useRead(api.getCapabilities, {}).data?.default_project
  return project ?? home
}

/** A change, after which the named operations are read again. */
export function useChange<Input, Result>(change: (input: Input) => Promise<Result>, ...outdated: { id: string }[]): UseMutationResult<Result, Error, Input> {
  return useMutation({ mutationFn: change, onSuccess: useOutdate(...outdated) })
}

/** Gives a way to have the named operations read again. */
export function useOutdate(...operations: { id: string }[]): () => void {
  const client = useQueryClient()
  return () => operations.forEach(({ id }) => void client.invalidateQueries({ queryKey: [id] }))
}

/** Lets a cheap, unaudited poll decide when an audited read is worth repeating. */
export function useOnChange(signature: string | undefined, react: () => void): void {
  const last = useRef(signature)
  useEffect(() => {
    if (last.current !== undefined && signature !== undefined && signature !== last.current) react()
    last.current = signature
  })
}

/** After a removal, no page may go on showing what it had read. */
export function useForget(): () => void {
  const client = useQueryClient()
  return () => client.removeQueries({ type: 'inactive' })
}
