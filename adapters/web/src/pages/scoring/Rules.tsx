import { Link } from '@tanstack/react-router'
import { Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { usePages, useRead } from '../../api/hooks'
import { percent } from '../../lib/format'
import { typedJson } from '../../lib/json'
import { Options } from '../../ui/Controls'
import { DeleteButton } from '../../ui/DeleteButton'
import { DialogButton, Field } from '../../ui/Dialog'
import { Badge } from '../../ui/Labels'
import { Card, Page } from '../../ui/Page'
import { PagedTable } from '../../ui/PagedTable'
import { Empty, Loaded } from '../../ui/States'
import { Table, type Column } from '../../ui/Table'
import { Text } from '../../ui/Text'
import { FilterField, filterFrom } from '../monitors/FilterField'
import { aboutFilter, fromPercent } from '../monitors/measures'

type Scorer = Schema<'Scorer'>

const ruleColumns: Column<Schema<'ScoringRule'>>[] = [
  { header: 'Rule', wrap: true, cell: ({ name }) => <b><Text>{name}</Text></b> },
  { header: 'Scores', wrap: true, cell: ({ scorers }) => <div className="row">{scorers.map(({ name, as = name }) => <Link key={as} to="/traces" search={{ score_name: as }}><Text>{as}</Text></Link>)}</div> },
  { header: 'Of traces', from: 'tablet', cell: ({ filter }) => aboutFilter(filter) || 'All' },
  { header: 'Sample', numeric: true, width: 72, from: 'tablet', cell: ({ sample_rate }) => percent(sample_rate) },
  { header: 'Delete', numeric: true, width: 72, cell: ({ id }) => <DeleteButton what="rule" small outdates={[api.listScoringRules]} remove={() => api.deleteScoringRule({ path: { rule_id: id } })}>Its scores stay.</DeleteButton> },
]

const scorerColumns: Column<Scorer>[] = [
  { header: 'Scorer', width: 170, cell: ({ name }) => <code>{name}</code> },
  { header: 'What it checks', wrap: true, cell: ({ description, available }) => <>{description} {!available && <Badge tone="warn">Needs --judge-url</Badge>}</> },
  { header: 'Parameters', width: 240, from: 'tablet', wrap: true, cell: ({ parameters }) => <code className="muted">{parameters.map(({ name }) => name).join(', ')}</code> },
]

export default function Rules(): ReactNode {
  const pages = usePages(api.listScoringRules, {})
  const scorers = useRead(api.listScorers, {})
  return (
    <Page title="Scoring" actions={scorers.data && <NewRule scorers={scorers.data.items.filter(({ available }) => available)} />}>
      <PagedTable label="Rules" columns={ruleColumns} pages={pages} rowKey={({ id }) => id} empty={<Empty title="No rules">A rule scores new traces once they go quiet. With none, nothing is scored unless you ask.</Empty>} />
      <Card title="Scorers" flush><Loaded query={scorers}>{({ items }) => <Table label="Scorers" columns={scorerColumns} rows={items} />}</Loaded></Card>
    </Page>
  )
}

function parameterFrom(text: string, { name, type }: Schema<'ScorerParameter'>): unknown {
  if (type === 'list') return text.split(',').map((item) => item.trim())
  return type === 'string' ? text : typedJson(text, name)
}

function NewRule({ scorers }: { scorers: Scorer[] }): ReactNode {
  const [chosen, choose] = useState('no_leaked_secret')
  const { description, parameters = [] } = scorers.find(({ name }) => name === chosen) ?? {}
  const create = ({ name, filter, sample, ...fields }: Record<string, string>) => {
    const given = parameters.flatMap((parameter) => {
      const text = fields[`parameter ${parameter.name}`]
      return text ? [[parameter.name, parameterFrom(text, parameter)] as const] : []
    })
    return api.createScoringRule({ body: { name, filter: filterFrom(filter), sample_rate: fromPercent(sample), scorers: [{ ...Object.fromEntries(given), name: chosen }] } })
  }
  return (
    <DialogButton label="New rule" icon={Plus} primary title="Score new traces" action="Save" outdates={[api.listScoringRules]} change={create}>
      <Field label="Name"><input name="name" required autoComplete="off" /></Field>
      <Field label="Scorer" hint={description}><select value={chosen} onChange={(event) => choose(event.target.value)}><Options choices={scorers.map(({ name }) => [name, name])} /></select></Field>
      {parameters.map(({ name, type, required, description }) => (
        <Field key={chosen + name} label={name} hint={description}>
          {type === 'boolean' ? <input type="checkbox" name={`parameter ${name}`} value="true" /> : <input name={`parameter ${name}`} type={type === 'number' ? 'number' : 'text'} step="any" required={required} placeholder={type === 'list' ? 'one, another' : undefined} />}
        </Field>
      ))}
      <FilterField />
      <Field label="Sample (%)"><input type="number" name="sample" step="any" min={0} max={100} required defaultValue={100} /></Field>
    </DialogButton>
  )
}
