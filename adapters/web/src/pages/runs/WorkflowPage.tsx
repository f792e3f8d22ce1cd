import { Link, useNavigate, useParams } from '@tanstack/react-router'
import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { useRead } from '../../api/hooks'
import { typedJson } from '../../lib/json'
import { useView } from '../../lib/search'
import { DialogButton, Field } from '../../ui/Dialog'
import { Json } from '../../ui/Json'
import { Badge } from '../../ui/Labels'
import { Card, Page } from '../../ui/Page'
import { Loaded } from '../../ui/States'
import { Text } from '../../ui/Text'
import { Graph } from './Graph'
import { lanesOf, type Step } from './shape'
import { Register } from './Workflows'

const flattened = (steps: Step[]): Step[] => steps.flatMap((step) => [step, ...lanesOf(step).flatMap((lane) => flattened(lane.steps))])

export default function WorkflowPage(): ReactNode {
  const { name } = useParams({ from: '/workflows/$name' })
  const [view, setView] = useView()
  const query = useRead(api.getDefinition, { path: { name }, query: { version: view.version } })
  const found = query.data
  const step = flattened(found?.definition.steps ?? []).find(({ id }) => id === view.step)
  return (
    <Page
      title={name}
      parent={<Link to="/workflows">Workflows</Link>}
      badge={found && <Badge>{`Version ${found.version}`}</Badge>}
      about={found?.definition.description && <Text>{found.definition.description}</Text>}
      actions={found && <><Link className="button" to="/runs" search={{ definition: name }}>Its runs</Link><Register from={found.definition} /><Start workflow={found} /></>}
    >
      <Loaded query={query}>
        {({ definition }) => (
          <div className="trace-body">
            <Graph steps={definition.steps} selected={step?.id} onSelect={(id) => setView({ step: id === step?.id ? undefined : id }, { replace: true })} />
            <Card title={step?.id ?? 'Definition'}><Json key={step?.id} value={step ?? definition} /></Card>
          </div>
        )}
      </Loaded>
    </Page>
  )
}

function Start({ workflow: { name, version } }: { workflow: Schema<'Definition'> }): ReactNode {
  const navigate = useNavigate()
  return (
    <DialogButton label="Start a run" icon={Play} primary title={`Start ${name}`} action="Start"
      change={({ input = '' }) => api.startRun({ body: { definition: name, version, input: typedJson(input, 'The input') } })} onDone={({ id }) => void navigate({ to: '/runs/$id', params: { id } })}>
      <Field label="Input, as JSON"><textarea name="input" rows={6} placeholder="{}" spellCheck={false} /></Field>
    </DialogButton>
  )
}
