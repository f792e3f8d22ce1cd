import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import '../styles/index.css'
import './portal.css'
import { Portal } from './Portal'

const client = new QueryClient({
  defaultOptions: {
    // What an administrator is reading must not change under them.
    queries: { retry: false, refetchOnWindowFocus: false, refetchOnReconnect: false, staleTime: Infinity, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
})

// The Back button would otherwise restore a page that is still leaving for the provider, or that is signed out.
addEventListener('pageshow', ({ persisted }) => persisted && location.reload())

createRoot(document.getElementById('root') as HTMLElement).render(<QueryClientProvider client={client}><Portal /></QueryClientProvider>)
