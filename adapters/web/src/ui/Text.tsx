import { useState, type ReactNode } from 'react'
import { count } from '../lib/format'
import { visible } from '../lib/visible'

const marks = /((?:\[U\+[0-9A-F]{4,6}\])+)|\[redacted(?::\w+)?\]|sha256:[0-9a-f]{24}\b|(?<=^|["'])[^\s"']{2}…[^\s"']{2}(?=$|["'])|… \[\d+ bytes truncated\]|\[too deeply nested\]/gu
const mostMarks = 2000

/** Every stored string goes through here: hidden characters are spelled out, and what redaction changed is marked. */
export function Text({ children }: { children: string | null | undefined }): ReactNode {
  const text = visible(children ?? '')
  const pieces: ReactNode[] = []
  let done = 0
  for (const { 0: found, 1: hidden, index } of text.matchAll(marks)) {
    if (pieces.length > 2 * mostMarks) break
    pieces.push(
      text.slice(done, index),
      <mark key={index} className={hidden ? 'hidden-character' : 'redacted'} title={hidden ? 'A hidden character' : 'Redacted before it was stored'}>
        {found}
      </mark>,
    )
    done = index + found.length
  }
  return [...pieces, text.slice(done)]
}

/** Text that may run to megabytes, and so starts folded. */
export function LongText({ children: text, limit = 4000 }: { children: string; limit?: number }): ReactNode {
  const [whole, setWhole] = useState(false)
  if (whole || text.length <= limit * 1.2) return <Text>{text}</Text>
  return (
    <>
      <Text>{text.slice(0, limit).toWellFormed()}</Text>{' '}
      <button className="link" onClick={() => setWhole(true)}>
        Show all {count(text.length)} characters
      </button>
    </>
  )
}
