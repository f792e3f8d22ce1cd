import { Pencil, Plus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Options } from '../../ui/Controls'
import { Field } from '../../ui/Dialog'
import { Action } from '../Action'
import { at, call, useList } from '../api'
import { credentials } from '../parts'
import type { Fields } from '../keptForm'
import type { System } from '../types'

export function SystemName({ value }: { value?: string }): ReactNode {
  return (
    <Field label="System" hint="Lower-case letters, digits and hyphens, such as jira. It prefixes the tools’ names.">
      <input name="system" required pattern="[a-z][a-z0-9\-]{0,23}" autoComplete="off" defaultValue={value} />
    </Field>
  )
}

function bodyOf({ credential, header, scheme, hint, authorize_url, token_url, revoke_url, client_id, client_secret, scopes = '', resource }: Fields) {
  const oauth = { authorize_url, token_url, client_id, revoke_url: revoke_url || undefined, client_secret: client_secret || undefined, resource: resource || undefined, scopes: scopes.split(/\s+/).filter(Boolean) }
  return { credential, header, scheme, hint, oauth: credential === 'user-oauth' ? oauth : undefined }
}

function fieldsOf({ credential, header, scheme, hint, oauth }: System): Partial<Fields> {
  const { authorize_url, token_url, revoke_url, client_id, resource, scopes } = oauth ?? {}
  return { credential, header, scheme, hint, authorize_url, token_url, revoke_url, client_id, resource, scopes: scopes?.join(' ') }
}

/** With a name and no record, it makes that system's first. */
export function SystemEditor({ record, name = record?.system, look }: { record?: System; name?: string; look?: 'primary' | 'icon' }): ReactNode {
  const systems = useList<System>('/broker/v1/admin/systems')
  const save = async (fields: Fields) => {
    // The route would replace it, and with it its users' connections.
    if (systems.data?.items.some(({ system }) => system === fields.system)) throw new Error(`The system ${fields.system} is already here. Edit it instead.`)
    await call('PUT', at`/broker/v1/admin/systems/${name ?? fields.system ?? ''}`, bodyOf(fields))
  }
  return (
    <Action title={name ? `Set the credential of ${name}` : 'Add a system'} label={record ? 'Edit' : name ? 'Set the credential' : 'Add a system'} action="Save" icon={record ? Pencil : Plus} look={look} change={save}>
      {(kept) => (
        <>
          {!name && <SystemName value={kept.system} />}
          <CredentialFields values={{ ...(record && fieldsOf(record)), ...kept }} secretSet={record?.oauth?.client_secret_set} />
          {record && <small>Changing the kind or an OAuth URL deletes every user’s connection.</small>}
        </>
      )}
    </Action>
  )
}

function CredentialFields({ values, secretSet }: { values: Partial<Fields>; secretSet?: boolean }): ReactNode {
  const [kind, setKind] = useState(values.credential ?? 'user-oauth')
  const text = (name: string, label: string, more = {}) => <Field label={label}><input name={name} defaultValue={values[name]} autoComplete="off" {...more} /></Field>
  return (
    <>
      <Field label="What the server is given" hint={kind === 'service-account' ? 'The operator writes its key to secret/mcp/service-accounts/<system>.' : undefined}>
        <select name="credential" value={kind} onChange={(event) => setKind(event.target.value)}><Options choices={Object.entries(credentials)} /></select>
      </Field>
      {kind === 'user-oauth' && (
        <>
          {text('authorize_url', 'Authorization URL', { type: 'url', required: true })}
          {text('token_url', 'Token URL', { type: 'url', required: true })}
          {text('revoke_url', 'Revocation URL, if any', { type: 'url' })}
          <div className="fields">
            {text('client_id', 'Client id', { required: true })}
            {text('client_secret', 'Client secret', { type: 'password', autoComplete: 'new-password', placeholder: secretSet ? 'Unchanged' : undefined })}
            {text('scopes', 'Scopes, with spaces')}
          </div>
          {text('resource', 'Resource, if any')}
          <small>Register <code>{location.origin}/portal/oauth/callback</code> there as the redirect URI.</small>
        </>
      )}
      {kind !== 'none' && (
        <div className="fields">
          {text('header', 'Header', { required: true, defaultValue: values.header ?? 'Authorization' })}
          {text('scheme', 'Scheme', { defaultValue: values.scheme ?? 'Bearer' })}
        </div>
      )}
      {kind.startsWith('user-') && text('hint', 'A hint for users')}
    </>
  )
}
