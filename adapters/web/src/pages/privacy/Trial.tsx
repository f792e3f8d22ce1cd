import type { ReactNode } from 'react'
import { api } from '../../api'
import { useChange } from '../../api/hooks'
import { jsonText, pretty } from '../../lib/json'
import { Field, Form } from '../../ui/Dialog'
import { Json } from '../../ui/Json'
import { Card } from '../../ui/Page'
import { Problem } from '../../ui/States'

const example = pretty({ question: 'Where is my order?', user_id: 'customer-7731', email: 'someone@example.com', headers: { authorization: 'Bearer abc123' } })

export function Trial(): ReactNode {
  const trial = useChange((text: string) => api.previewRedaction({ body: jsonText(text) }))
  return (
    <Card title="Try a document">
      <Form onSubmit={({ document = '' }) => trial.mutate(document)}>
        <Field label="JSON" hint="Nothing is stored."><textarea name="document" rows={9} defaultValue={example} spellCheck={false} required /></Field>
        <div className="row"><button disabled={trial.isPending}>Show what would be stored</button></div>
        <Problem error={trial.error} />
        {trial.data && <div className="well" role="status"><Json value={trial.data.redacted} /></div>}
      </Form>
    </Card>
  )
}
