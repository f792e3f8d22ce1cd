import type { ReactNode } from 'react'
import type { Schema } from '../../api'
import { isEmpty, typedJson } from '../../lib/json'
import { Field } from '../../ui/Dialog'

export const filterFrom = (text = ''): unknown => typedJson(text, 'The filter')

export function FilterField({ filter }: { filter?: Schema<'TraceFilter'> }): ReactNode {
  return (
    <Field label="Only these traces" hint="The trace list’s filters, as JSON. Empty for all.">
      <input name="filter" className="id" placeholder='{"environment": "production"}' autoComplete="off" spellCheck={false} defaultValue={isEmpty(filter) ? '' : JSON.stringify(filter)} />
    </Field>
  )
}
