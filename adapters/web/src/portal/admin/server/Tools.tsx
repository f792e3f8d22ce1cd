import type { ReactNode } from 'react'
import { capital, plural } from '../../../lib/format'
import { Badge, type Tone } from '../../../ui/Labels'
import { Card } from '../../../ui/Page'
import { Empty } from '../../../ui/States'
import type { Column } from '../../../ui/Table'
import { useList } from '../../api'
import { Claimed, descriptionOf, Listed, RiskBadge, risks } from '../../parts'
import type { Tool } from '../../types'
import { Switch } from '../Switch'
import { Review } from './Review'

const tones: Record<Tool['state'], Tone> = { approved: 'good', pending: 'warn', changed: 'bad', missing: 'plain' }
const longestName = 64
const mostAtOnce = 25

const isReviewable = ({ state, problem }: Tool) => state !== 'missing' && !problem

// A browser would read the kill switch of a tool named ".." as its server's.
const hasAddress = ({ name, problem }: Tool) => !problem && name !== '.' && name !== '..'

export function Tools({ system, path }: { system: string; path: string }): ReactNode {
  const tools = useList<Tool>(`${path}/tools`)
  const waiting = tools.data?.items.filter((tool) => tool.state !== 'approved' && isReviewable(tool)).slice(0, mostAtOnce) ?? []
  const columns: Column<Tool>[] = [
    {
      header: 'Tool, as the server describes it', wrap: true,
      cell: (tool) => (
        <>
          <code><Claimed>{tool.name}</Claimed></code>
          <div className="clip muted"><Claimed>{descriptionOf(tool)}</Claimed></div>
          {tool.problem && <small className="bad">It cannot be approved: <Claimed>{tool.problem}</Claimed></small>}
          {`${system}__${tool.name}`.length > longestName && <div><small className="warn">Many clients reject a name over {longestName} characters.</small></div>}
        </>
      ),
    },
    { header: 'Risk', width: 160, from: 'tablet', cell: ({ risk, proposed_risk, problem }) => (risk ? <RiskBadge of={risk} /> : !problem && <small>Proposed: {risks[proposed_risk][0].toLowerCase()}</small>) },
    { header: 'State', width: 92, cell: ({ state, disabled }) => (disabled ? <Badge tone="bad">Disabled</Badge> : <Badge tone={tones[state]}>{capital(state)}</Badge>) },
    {
      header: 'Change', numeric: true, width: 90,
      cell: (tool) => (
        <div className="row last">
          {isReviewable(tool) && <Review title={`Review ${tool.name}`} tools={[tool]} path={path} look="icon" />}
          {hasAddress(tool) && <Switch system={system} tool={tool.name} disabled={tool.disabled} look="icon" />}
        </div>
      ),
    },
  ]
  return (
    <Card title="Tools" flush aside={waiting.length > 0 && <Review title="Review the waiting tools" label={`Review ${plural(waiting.length, 'tool')}`} tools={waiting} path={path} look="primary" />}>
      <Listed query={tools} label="Tools" columns={columns} empty={<Empty title="No tools were read">They are read once the credential is set and the connection is approved.</Empty>} />
    </Card>
  )
}
