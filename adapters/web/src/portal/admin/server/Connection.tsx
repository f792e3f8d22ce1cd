import { CircleAlert, ShieldCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { sentence } from '../../../lib/format'
import { Options, type Choices } from '../../../ui/Controls'
import { Field } from '../../../ui/Dialog'
import { Time } from '../../../ui/Labels'
import { Card, Facts } from '../../../ui/Page'
import { Action } from '../../Action'
import { call } from '../../api'
import { Claimed } from '../../parts'
import type { Certificate, Server } from '../../types'

const trusts = { ca: 'Any certificate that a trusted CA issued for this host', pinned: 'Only this certificate', plain: 'Plain HTTP, unencrypted' }

// The gateway's own words for these are meant for a client.
const failures: Record<string, string> = {
  credential_required: 'Its tools are read with your own account. Connect it under Connections, and refresh.',
  credential_unavailable: 'Its system has no usable credential. Set one, and refresh.',
}

function CertificateFacts({ of: { fingerprint, subject, issuer, names, not_after, ca_valid } }: { of: Certificate }): ReactNode {
  return (
    <Facts look="rows" facts={[
      ['Subject', subject && <Claimed>{subject}</Claimed>],
      ['Names', <Claimed>{names.join(', ')}</Claimed>],
      ['Issuer', <Claimed>{issuer}</Claimed>, ca_valid ? 'verified for this host' : 'not verified'],
      ['Expires', <Time at={not_after} />],
      ['Fingerprint', <code>{fingerprint}</code>],
    ]} />
  )
}

export function Connection({ server: { url, state, trust, certificate, last_error, last_error_message }, path }: { server: Server; path: string }): ReactNode {
  const modes = url.startsWith('http:') ? (['plain'] as const) : certificate?.ca_valid ? (['ca', 'pinned'] as const) : (['pinned'] as const)
  const approved = state === 'approved'
  const approve = (
    <Action title="Approve the connection" label={approved ? 'Change the trust' : 'Approve the connection'} action="Approve" icon={ShieldCheck} look={approved ? undefined : 'primary'}
      change={({ trust, fingerprint }) => call('POST', `${path}/connection/approve`, { trust, fingerprint: trust === 'pinned' ? fingerprint : undefined })}>
      {(kept) => (
        <>
          <p>The gateway will send this server your users’ calls and credentials.{certificate && ' Check the fingerprint with whoever runs it.'}</p>
          {certificate && <CertificateFacts of={certificate} />}
          <input type="hidden" name="fingerprint" value={kept.fingerprint ?? certificate?.fingerprint ?? ''} />
          <Field label="Trust"><select name="trust" defaultValue={kept.trust}><Options choices={modes.map((mode): Choices[0] => [mode, trusts[mode]])} /></select></Field>
        </>
      )}
    </Action>
  )
  return (
    <Card title="Connection" aside={approve}>
      <div className="stack">
        {state === 'certificate_changed' && <p className="notice bad"><CircleAlert aria-hidden /><span>This is not the certificate that was pinned. Calls are refused until you approve it, or the old one is back.</span></p>}
        {last_error && last_error !== state && <p className="notice warn"><CircleAlert aria-hidden /><span>The last read failed. <Claimed>{failures[last_error] ?? sentence(last_error_message ?? last_error)}</Claimed></span></p>}
        {state === 'pending' && <p className="muted">Not approved, so the gateway sends it no request.</p>}
        {approved && trust && <p className="muted">Trusted: {trusts[trust].replace(/^./, (first) => first.toLowerCase())}.</p>}
        {certificate && <CertificateFacts of={certificate} />}
      </div>
    </Card>
  )
}
