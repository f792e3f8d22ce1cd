import { Ban, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { useChange } from '../../api/hooks'
import { pretty } from '../../lib/json'
import { Time } from '../../ui/Labels'
import { Card, Facts, Page } from '../../ui/Page'
import { Loaded, Problem } from '../../ui/States'
import { at, call, Refusal, useGet } from '../api'
import { Message } from '../Message'
import { Source } from '../parts'
import type { Confirmation } from '../types'

export function ConfirmationPage({ id }: { id: string }): ReactNode {
  const path = at`/user/v1/confirmations/${id}`
  const confirmation = useGet<Confirmation>(path)
  const refuse = useChange(() => call('DELETE', path))
  if (refuse.isSuccess) return <Message title="The call is refused">It will not run.</Message>
  if (confirmation.error instanceof Refusal && confirmation.error.code === 'not_found') return <Message title="Nothing to confirm">This call has run, expired or been refused, or it is not yours.</Message>
  return (
    <Page title="Confirm a destructive call" className="narrow">
      <Loaded query={confirmation}>
        {({ client, tool, arguments: given, expires_at }) => (
          <>
            <p className="notice warn"><TriangleAlert aria-hidden /><span>If this is exactly what you want, give your client the code from your Authenticator. It runs this call once, and no other.</span></p>
            <Card title="The call">
              <div className="stack">
                <Facts facts={[['Tool', tool], ['Client', client], ['Expires', <Time at={expires_at} />]]} />
                <Source label="Its arguments">{pretty(given)}</Source>
                <Problem error={refuse.error} />
                <div><button className="danger" onClick={() => refuse.mutate(undefined)}><Ban aria-hidden />Refuse it</button></div>
              </div>
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  )
}
