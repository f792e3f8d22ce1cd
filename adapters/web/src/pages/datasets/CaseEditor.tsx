import { Pencil, Plus, Upload } from 'lucide-react'
import type { ReactNode } from 'react'
import { api, type Schema } from '../../api'
import { isEmpty, pretty, typedJson } from '../../lib/json'
import { DialogButton, Field } from '../../ui/Dialog'
import { fromField, readsOfCases, toField } from './cases'

export function CaseEditor({ dataset_id, item }: { dataset_id: string; item?: Schema<'DatasetItem'> }): ReactNode {
  const save = async ({ input = '', expected = '', metadata = '' }: Record<string, string>) => {
    const body = { input: fromField(input), expected: fromField(expected), metadata: typedJson(metadata, 'The metadata') }
    await (item ? api.replaceDatasetItem({ path: { dataset_id, item_id: item.id }, body }) : api.addDatasetItems({ path: { dataset_id }, body: { items: [body] } }))
  }
  const title = item ? 'Edit this case' : 'New case'
  return (
    <DialogButton label={title} icon={item ? Pencil : Plus} bare={item && 'icon'} primary={!item} title={title} action="Save" outdates={readsOfCases} change={save}>
      <Field label="Input" hint="Text, or JSON. It is redacted like any payload."><textarea name="input" rows={6} required defaultValue={toField(item?.input)} /></Field>
      <Field label="Expected output"><textarea name="expected" rows={4} defaultValue={toField(item?.expected)} /></Field>
      <Field label="Metadata, as JSON"><textarea name="metadata" rows={2} spellCheck={false} defaultValue={isEmpty(item?.metadata) ? '' : pretty(item?.metadata)} /></Field>
    </DialogButton>
  )
}

export function Import({ dataset_id, onDone }: { dataset_id: string; onDone: (result: Schema<'DatasetItemsAdded'>) => void }): ReactNode {
  return (
    <DialogButton label="Import" icon={Upload} title="Import cases" action="Import" outdates={readsOfCases} onDone={onDone}
      change={(_, form) => api.addDatasetItems({ path: { dataset_id }, body: form.get('file') })}>
      <Field label="A CSV, JSON Lines or JSON file" hint="Each case needs an input, and may have expected and id. Other columns become metadata. If a row is wrong, nothing is added.">
        <input type="file" name="file" required accept=".csv,.tsv,.txt,.jsonl,.ndjson,.json" />
      </Field>
    </DialogButton>
  )
}
