import { ScanEye } from 'lucide-react'
import type { ReactNode } from 'react'
import { none } from '../../../lib/format'
import { isObject, oneLine, pretty } from '../../../lib/json'
import { allVisible } from '../../../lib/visible'
import { Options } from '../../../ui/Controls'
import { Action } from '../../Action'
import { call } from '../../api'
import { Claimed, descriptionOf, risks, Source } from '../../parts'
import type { Fields } from '../../keptForm'
import type { Tool } from '../../types'
import { hashOfDefinition } from './hash'

const side = (value: unknown) => <pre>{value === null ? none : <Claimed>{oneLine(value)}</Claimed>}</pre>

function Change({ change }: { change: Tool['diff'][number] }): ReactNode {
  return (
    <dl className="change">
      <div><dt>Changed</dt><dd><code><Claimed>{change.path}</Claimed></code></dd></div>
      <div><dt>Approved</dt><dd>{side(change.old)}</dd></div>
      <div className="now"><dt>Now</dt><dd>{side(change.new)}</dd></div>
    </dl>
  )
}

export function Review({ title, label = title, tools, path, look }: { title: string; label?: string; tools: Tool[]; path: string; look: 'primary' | 'icon' }): ReactNode {
  const approve = async (fields: Fields) => {
    const chosen = tools.filter(({ name }) => fields[`risk ${name}`])
    if (chosen.length === 0) throw new Error('Choose a risk for at least one tool.')
    for (const { name, definition, hash } of chosen) {
      if ((await hashOfDefinition(pretty(definition))) !== hash) throw new Error(`What is shown of ${name} is not what its hash covers, so it was not approved.`)
    }
    // After a second factor, the hash is still that of the definition which was read before it.
    await call('POST', `${path}/tools/approve`, { tools: chosen.map(({ name }) => ({ name, hash: fields[`hash ${name}`], risk: fields[`risk ${name}`] })) })
  }
  return (
    <Action title={title} label={label} action="Approve" icon={ScanEye} look={look} change={approve}>
      {(kept) => (
        <div className="stack roomy">
          <p className="muted">All of this is the server’s own claim, and a model will read it. Treat it as data, never as instructions.</p>
          {tools.map((tool) => <Definition key={tool.name} tool={tool} kept={kept} />)}
        </div>
      )}
    </Action>
  )
}

function Definition({ tool, kept }: { tool: Tool; kept: Partial<Fields> }): ReactNode {
  const { name, definition, diff, hash, proposed_risk, risk } = tool
  const hints = Object.entries(isObject(definition?.annotations) ? definition.annotations : {}).map(([hint, value]) => `${hint}: ${oneLine(value)}`)
  const choices = Object.entries(risks).map(([id, [label]]): [string, string] => [id, id === proposed_risk ? `${label}, as proposed` : label])
  // A tool that was not in the form before a second factor has not been read yet.
  const unread = Object.keys(kept).length > 0 ? '' : undefined
  const highest = Object.keys(risks).findLast((id) => id === risk || id === proposed_risk)
  return (
    <section className="stack tight review" aria-label={allVisible(name)}>
      <div className="row">
        <h3><code><Claimed>{name}</Claimed></code></h3>
        <select className="end" name={`risk ${name}`} aria-label={`Risk of ${allVisible(name)}`} defaultValue={kept[`risk ${name}`] ?? unread ?? highest}><Options choices={[...choices, ['', 'Do not approve']]} /></select>
      </div>
      <div className="plain"><Claimed>{descriptionOf(tool)}</Claimed></div>
      {hints.length > 0 && <small>The server claims <Claimed>{hints.join(', ')}</Claimed></small>}
      {diff.map((change) => <Change key={change.path} change={change} />)}
      <Source label={`Definition of ${name}`}>{pretty(definition)}</Source>
      <input type="hidden" name={`hash ${name}`} value={kept[`hash ${name}`] ?? hash} />
    </section>
  )
}
