import type { ReactNode } from 'react'
import type { Schema } from '../../api'
import { isEmpty } from '../../lib/json'
import { Json } from '../../ui/Json'
import { Badge, type Tone } from '../../ui/Labels'
import { LongText } from '../../ui/Text'

type Log = Schema<'Log'>
const tones: Record<string, Tone> = { warn: 'warn', error: 'bad', fatal: 'bad', info: 'busy' }

export function Level({ log: { level } }: { log: Log }): ReactNode {
  return <Badge tone={tones[level]}>{level}</Badge>
}

export function LogLine({ log: { message, fields, input, output } }: { log: Log }): ReactNode {
  const text = <span className="line-text"><LongText limit={400}>{message || '(no message)'}</LongText></span>
  const extra = isEmpty(input) && isEmpty(output) ? fields : { fields, input, output }
  if (isEmpty(extra)) return <div className="log">{text}</div>
  return message.length > 400 ? <div className="log">{text}<details><summary>Fields</summary><Json value={extra} /></details></div> : <details className="log"><summary>{text}</summary><Json value={extra} /></details>
}
