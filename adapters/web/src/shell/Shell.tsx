import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { Outlet } from '@tanstack/react-router'
import { useState, type ReactNode } from 'react'
import { api } from '../api'
import { useRead } from '../api/hooks'
import { useView } from '../lib/search'
import { Loaded } from '../ui/States'
import { KeyDialog } from './KeyDialog'
import { Sidebar } from './Sidebar'

export function Shell(): ReactNode {
  const [{ project }] = useView()
  return (
    <>
      <ProjectCache key={project}>
        <Frame />
      </ProjectCache>
      <KeyDialog />
    </>
  )
}

/** Each project has a cache of its own. Nothing is read again unasked, since a read may be audited. */
function ProjectCache({ children }: { children: ReactNode }): ReactNode {
  const [client] = useState(
    () =>
      new QueryClient({
        defaultOptions: {
          queries: { retry: false, refetchOnWindowFocus: false, refetchOnReconnect: false, staleTime: 20_000, gcTime: 60_000, networkMode: 'always' },
          mutations: { networkMode: 'always' },
        },
      }),
  )
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>
}

function Frame(): ReactNode {
  const capabilities = useRead(api.getCapabilities, {})
  return (
    <div className="frame">
      <a className="skip" href="#content">Skip to content</a>
      <Sidebar capabilities={capabilities.data} />
      <main id="content" tabIndex={-1}>
        <Loaded query={capabilities}>{() => <Outlet />}</Loaded>
      </main>
    </div>
  )
}
