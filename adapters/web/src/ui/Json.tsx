import { useState, type ReactNode } from 'react'
import { plural } from '../lib/format'
import { isObject } from '../lib/json'
import { LongText, Text } from './Text'

const batch = 100
/** About how many lines a document opens with. */
const room = 400

export function Json({ value }: { value: unknown }): ReactNode {
  return (
    <div className="json">
      <Value value={value} room={room} />
    </div>
  )
}

function Value({ value, room }: { value: unknown; room: number }): ReactNode {
  if (Array.isArray(value) || isObject(value)) return <Container value={value} room={room} />
  if (typeof value === 'string') return <span className="string">"<LongText limit={1500}>{value}</LongText>"</span>
  return <span className="literal">{String(value ?? null)}</span>
}

function Container({ value, room }: { value: unknown[] | Record<string, unknown>; room: number }): ReactNode {
  const entries = Object.entries(value)
  const [shown, setShown] = useState(room >= 1 ? batch : 0)
  const isList = Array.isArray(value)
  const left = entries.length - shown
  const each = Math.max(1, Math.min(entries.filter(([, member]) => typeof member === 'object' && member !== null).length, batch))
  return (
    <>
      {isList ? '[' : '{'}
      {shown > 0 && entries.length > 0 && (
        <div className="members">
          {entries.slice(0, shown).map(([name, member], i) => (
            <div key={name}>
              {!isList && <><span className="name">"<Text>{name}</Text>"</span>: </>}
              <Value value={member} room={(room * 0.7) / each} />
              {i < entries.length - 1 && ','}
            </div>
          ))}
        </div>
      )}
      {left > 0 && (
        <button className="link" onClick={() => setShown(shown * 2 + batch)}>
          {plural(left, `${shown ? 'more ' : ''}${isList ? 'item' : 'field'}`)}
        </button>
      )}
      {isList ? ']' : '}'}
    </>
  )
}
