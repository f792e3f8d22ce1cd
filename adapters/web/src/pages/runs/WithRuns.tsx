import type { ReactNode } from 'react'
import { api } from '../../api'
import { useRead } from '../../api/hooks'
import { Page } from '../../ui/Page'
import { Empty } from '../../ui/States'

export function WithRuns({ title, children }: { title: string; children: ReactNode }): ReactNode {
  if (useRead(api.getCapabilities, {}).data?.runs) return children
  return (
    <Page title={title}>
      <div className="card"><Empty title="Durable runs are off">Start the daemon with <code>--runs</code>, and it keeps each workflow’s place through restarts, with a trace of every step.</Empty></div>
    </Page>
  )
}
