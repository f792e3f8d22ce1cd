import { Pencil } from 'lucide-react'
import type { ReactNode } from 'react'
import { isEmpty, pretty, typedJson } from '../../../lib/json'
import { Field } from '../../../ui/Dialog'
import { Card } from '../../../ui/Page'
import { Loaded } from '../../../ui/States'
import { Action } from '../../Action'
import { call, useGet } from '../../api'
import { Source } from '../../parts'

const example = '{"groups": {"team-a": ["project/ABC"]}, "arguments": {"get_issue": {"project_key": "project"}}}'

export function ScopeMapping({ path }: { path: string }): ReactNode {
  const mapping = useGet<Record<string, unknown>>(`${path}/scope-mapping`)
  const edit = mapping.data && (
    <Action title="Edit the scope mapping" label="Edit" action="Save" icon={Pencil} change={({ text = '' }) => call('PUT', `${path}/scope-mapping`, typedJson(text, 'The mapping'))}>
      {(kept) => <div className="roomy"><Field label="The mapping, as JSON" hint={`Such as ${example}`}><textarea name="text" rows={14} required spellCheck={false} defaultValue={kept.text ?? pretty(mapping.data)} /></Field></div>}
    </Action>
  )
  return (
    <Card title="Scope mapping" aside={edit}>
      <Loaded query={mapping}>
        {(data) => (Object.values(data).every(isEmpty) ? <p className="muted">None. A mapping limits an argument, such as a project’s key, to the values that the user’s groups are granted.</p> : <Source label="The scope mapping">{pretty(data)}</Source>)}
      </Loaded>
    </Card>
  )
}
