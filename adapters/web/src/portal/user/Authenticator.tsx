import { Smartphone, Trash2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { encode } from 'uqr'
import { Field } from '../../ui/Dialog'
import { Badge, Snippet } from '../../ui/Labels'
import { Card, Page } from '../../ui/Page'
import { Loaded } from '../../ui/States'
import { Action } from '../Action'
import { call, useGet } from '../api'

interface Seed {
  secret: string
  otpauth_uri: string
}

const path = '/broker/v1/me/authenticator'

export function Authenticator(): ReactNode {
  const state = useGet<{ enrolled: boolean }>(path)
  const [seed, setSeed] = useState<Seed>()
  const remove = (
    <Action title="Remove your Authenticator" label="Remove" icon={Trash2} danger change={() => call('DELETE', path)}>{() => <p>Destructive tools are refused until you set up another.</p>}</Action>
  )
  const begin = (
    <Action title="Set up an Authenticator" label="Set up" action="Show the key" icon={Smartphone} look="primary" change={async () => setSeed(await call<Seed>('POST', path))}>
      {() => <p>Have an authenticator app at hand. Its key is shown once, after your identity provider has checked your second factor.</p>}
    </Action>
  )
  return (
    <Page title="Authenticator" className="narrow" about="A destructive tool runs only with a code from your phone, so that an AI client cannot confirm it alone.">
      <Loaded query={state}>
        {({ enrolled }) => (
          <Card title="Your Authenticator" aside={<Badge tone={enrolled ? 'good' : 'plain'}>{enrolled ? 'Set up' : 'Not set up'}</Badge>}>
            {seed && !enrolled ? <Enrolment seed={seed} onDone={() => setSeed(undefined)} /> : (
              <div className="stack">
                <p className="muted">When a client asks for a code, first open the preview that it links to, and check what the call will do.</p>
                <div>{enrolled ? remove : begin}</div>
              </div>
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  )
}

function Enrolment({ seed: { secret, otpauth_uri }, onDone }: { seed: Seed; onDone: () => void }): ReactNode {
  const { size, data } = encode(otpauth_uri, { border: 4 })
  const modules = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : ''))).join('')
  return (
    <div className="stack">
      <p>Scan this with your authenticator app, or type the key into it. Never give the key to an AI client.</p>
      <svg className="qr" role="img" aria-label="The key, as a QR code" viewBox={`0 0 ${size} ${size}`} shapeRendering="crispEdges"><path d={modules} /></svg>
      <Snippet label="the key" code={secret} />
      <div>
        <Action title="Enter the first code" label="Enter its code" action="Finish" icon={Smartphone} look="primary" change={({ secret: code }) => call('POST', `${path}/confirm`, { code }).then(onDone)}>
          {() => <Field label="The six digits"><input name="secret" required inputMode="numeric" pattern="\d{6}" autoComplete="one-time-code" /></Field>}
        </Action>
      </div>
    </div>
  )
}
