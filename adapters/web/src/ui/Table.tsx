import type { ReactNode } from 'react'
import { Text } from './Text'

export interface Column<Row> {
  header: string
  /** A string is shown as stored text. */
  cell: (row: Row) => ReactNode
  /** In pixels. Columns without one share what is left. */
  width?: number
  numeric?: boolean
  /** Left out below this size of screen. */
  from?: 'tablet' | 'desktop'
  wrap?: boolean
}

const classesOf = <Row,>({ numeric, from, wrap }: Column<Row>) => [numeric && 'numeric', from && `from-${from}`, wrap && 'wrap'].filter(Boolean).join(' ')

export function Head<Row>({ columns }: { columns: Column<Row>[] }): ReactNode {
  return (
    <thead>
      <tr>{columns.map((column, i) => <th key={i} scope="col" className={classesOf(column)} style={{ width: column.width }}><Text>{column.header}</Text></th>)}</tr>
    </thead>
  )
}

export function Cells<Row>({ columns, row }: { columns: Column<Row>[]; row: Row }): ReactNode {
  return columns.map((column, i) => {
    const content = column.cell(row)
    return <td key={i} className={classesOf(column)}>{typeof content === 'string' ? <Text>{content}</Text> : content}</td>
  })
}

export function Table<Row>({ label, columns, rows }: { label: string; columns: Column<Row>[]; rows: Row[] }): ReactNode {
  return (
    <table className="table" aria-label={label}>
      <Head columns={columns} />
      <tbody>{rows.map((row, i) => <tr key={i}><Cells columns={columns} row={row} /></tr>)}</tbody>
    </table>
  )
}
