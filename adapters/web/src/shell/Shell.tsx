import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { Outlet } from '@tanstack/react-router'
import { useState, type ReactNode } from 'react'
import { api } from '../api'
import { useRead } from '../api/hooks'
import { useView } from '../lib/search'
import { Loaded } from '../ui/States'
import { Frame } from './Frame'
import { KeyDialog } from './KeyDialog'
import { Sidebar } from './Sidebar'

export function Shell(): ReactNode {
  const [{ project }] = useView()
  return (
    <>
      <ProjectCache key={project}>
        <Content />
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

function Content(): ReactNode {
  const capabilities = useRead(api.getCapabilities, {})
  return <Frame sidebar={<Sidebar capabilities={capabilities.data} />}><Loaded query={capabilities}>{() => <Outlet />}</Loaded></Frame>
}
