import { Link } from '@tanstack/react-router'
import { Check, DatabaseZap } from 'lucide-react'
import { useId, useState, type ReactNode } from 'react'
import { api } from '../../api'
import { useRead } from '../../api/hooks'
import { useView } from '../../lib/search'
import { Options, Suggestions } from '../../ui/Controls'
import { DialogButton, Field } from '../../ui/Dialog'
import { fromField, readsOfCases } from './cases'

export function Capture({ trace_id }: { trace_id: string }): ReactNode {
  const [{ span }] = useView()
  const [captured, setCaptured] = useState<string>()
  const capture = async ({ name, span_id, expected = '' }: Record<string, string>) => {
    // A name that is taken gives its dataset.
    const { id: dataset_id } = await api.createDataset({ body: { name } })
    return api.captureIntoDataset({ path: { dataset_id }, body: { trace_id, span_id: span_id || undefined, expected: fromField(expected) } })
  }
  return (
    <>
      {captured && <Link className="button" to="/datasets/$id" params={{ id: captured }}><Check className="good" aria-hidden />Added: open the dataset</Link>}
      <DialogButton label="To dataset" icon={DatabaseZap} title="Make a case of this trace" action="Add" outdates={readsOfCases} change={capture} onDone={(item) => setCaptured(item.dataset_id)}>
        <DatasetName />
        {span && <Field label="What to take"><select name="span_id"><Options choices={[['', 'The trace’s question and answer'], [span, 'The chosen step’s input and output']]} /></select></Field>}
        <Field label="Expected output" hint="Leave it empty to expect the answer that was given. Erasing the person empties the case."><textarea name="expected" className="prose" rows={3} /></Field>
      </DialogButton>
    </>
  )
}

function DatasetName(): ReactNode {
  const list = useId()
  const datasets = useRead(api.listDatasets, { query: { limit: 200 } }).data?.items ?? []
  return (
    <Field label="Dataset" hint="Choose one, or name a new one.">
      <input name="name" required list={list} autoComplete="off" />
      <Suggestions id={list} values={datasets.map(({ name }) => name)} />
    </Field>
  )
}
