import { Fragment, type ReactNode } from 'react'
import { isEmpty, isObject, oneLine } from '../lib/json'
import { Json } from './Json'
import { LongText, Text } from './Text'

const isNested = (value: unknown) => Array.isArray(value) || isObject(value)
const mostRows = 24

/** A value for reading: text as text, and a small record as names beside values. The rest is JSON. */
export function Value({ value, limit = 1200, depth = 0 }: { value: unknown; limit?: number; depth?: number }): ReactNode {
  if (!isNested(value)) return <div className="plain" dir="auto"><LongText limit={limit}>{oneLine(value)}</LongText></div>
  const members = Object.entries(value)
  if (members.length === 0 || members.length > mostRows >> depth || depth > 2) return <Json value={value} />
  if (Array.isArray(value) && !value.some(isNested)) return <Value value={oneLine(value)} limit={limit} />
  if (Array.isArray(value)) return <ol className="items">{value.map((item, i) => <li key={i}><Value value={item} limit={limit} depth={depth + 1} /></li>)}</ol>
  return (
    <dl className="values">
      {members.map(([name, member]) => (
        <Fragment key={name}>
          <dt><Text>{name}</Text></dt>
          <dd><Value value={member} limit={limit} depth={depth + 1} /></dd>
        </Fragment>
      ))}
    </dl>
  )
}

/** A value under a heading, or nothing if it is empty. */
export function Labelled({ title, value }: { title: string; value: unknown }): ReactNode {
  return !isEmpty(value) && <section className="stack tight"><h3 className="muted">{title}</h3><div className="well"><Value value={value} /></div></section>
}
