import { useWindowVirtualizer } from '@tanstack/react-virtual'
import { Download } from 'lucide-react'
import { useCallback, useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react'
import type { Pages } from '../api/hooks'
import { csv, download } from '../lib/files'
import { plural } from '../lib/format'
import { Failure, Loading } from './States'
import { Cells, Head, type Column } from './Table'

interface PagedTableProps<Row> {
  label: string
  columns: Column<Row>[]
  pages: Pages<Row>
  rowKey: (row: Row) => string
  empty: ReactNode
}

/** A list of any length: it reads the next page as the end comes near, and draws only the rows in sight. */
export function PagedTable<Row>({ label, columns, pages, rowKey, empty }: PagedTableProps<Row>): ReactNode {
  const { items, error, hasMore, isFetching, loadMore } = pages
  const frame = useRef<HTMLDivElement>(null)
  const [top, setTop] = useState(0)
  useLayoutEffect(() => setTop((frame.current?.getBoundingClientRect().top ?? 0) + scrollY), [items])
  const virtual = useWindowVirtualizer({ count: items.length, estimateSize: useCallback(() => 37, []), overscan: 12, scrollMargin: top, useFlushSync: false })
  const inSight = virtual.getVirtualItems()
  const nearEnd = (inSight.at(-1)?.index ?? 0) >= items.length - 30
  useEffect(() => {
    if (nearEnd && hasMore && !isFetching && !error) loadMore()
  })
  return (
    <div ref={frame} className="card flush">
      {items.length > 0 && (
        <table className="table paged" aria-label={label} aria-rowcount={hasMore ? -1 : items.length + 1}>
          <Head columns={columns} />
          <tbody>
            <tr aria-hidden style={{ height: (inSight[0]?.start ?? top) - top }} />
            {inSight.map(({ index }) => {
              const row = items[index] as Row
              return <tr key={rowKey(row)} ref={virtual.measureElement} data-index={index} aria-rowindex={index + 2}><Cells columns={columns} row={row} /></tr>
            })}
            <tr aria-hidden style={{ height: virtual.getTotalSize() - ((inSight.at(-1)?.end ?? top) - top) }} />
          </tbody>
        </table>
      )}
      {error ? <Failure error={error} retry={pages.retry} /> : pages.isPending || hasMore ? <Loading /> : items.length === 0 && empty}
    </div>
  )
}

export function CsvButton<Row extends object>({ name, rows, flatten = (row) => row }: { name: string; rows: Row[]; flatten?: (row: Row) => object }): ReactNode {
  return (
    <button disabled={rows.length === 0} title={`Download the ${plural(rows.length, 'row')} loaded so far`} onClick={() => download(`${name}.csv`, new Blob([csv(rows.map(flatten))], { type: 'text/csv' }))}>
      <Download aria-hidden />CSV
    </button>
  )
}
