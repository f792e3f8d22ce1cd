import type { ReactNode } from 'react'
import { Page } from '../ui/Page'

export function Message({ title, link = 'Go to your tools', children }: { title: string; link?: string; children: ReactNode }): ReactNode {
  return (
    <Page title={title} className="narrow">
      <div className="card stack"><p>{children}</p><div><a className="button" href="/portal/">{link}</a></div></div>
    </Page>
  )
}

// The address carries only a code, so a link cannot put words on this page.
const problems = new Map([
  ['mfa_missing', 'That needs a second factor, and your sign-in showed none. The portal never enrols one: ask whoever runs your identity provider.'],
  ['other_user', 'The second factor was given by another user. Sign out first, if you mean to change accounts.'],
  ['exchange_refused', 'The identity provider refused to exchange the portal’s token. Tell whoever runs it.'],
  ['login_failed', 'The identity provider did not sign you in, or the attempt was too old or came from another browser.'],
  ['connection_failed', 'Your account was not connected: the system refused, or the attempt was too old.'],
  ['upstream_unavailable', 'A service that the portal depends on is unavailable. Try again in a moment.'],
])

export function SignedOut({ problem }: { problem: boolean }): ReactNode {
  if (!problem) return <Message title="You are signed out" link="Sign in again">Your session at the identity provider may still be open.</Message>
  const code = new URLSearchParams(location.search).get('code') ?? ''
  return <Message title="That did not work" link="Back to the portal">{problems.has(code) ? <>{problems.get(code)} <code className="muted">{code}</code></> : 'Try again.'}</Message>
}
