import { createRootRoute, createRoute, createRouter, lazyRouteComponent, Link, retainSearchParams } from '@tanstack/react-router'
import type { FunctionComponent } from 'react'
import type { Search } from './lib/search'
import { Shell } from './shell/Shell'
import { Page } from './ui/Page'
import { Empty, Failure } from './ui/States'

const root = createRootRoute({
  component: Shell,
  validateSearch: (search): Search => search as Search,
  search: { middlewares: [retainSearchParams<Search>(['project'])] },
  notFoundComponent: () => (
    <Page title="Not found">
      <Empty title="There is no page at this address"><Link to="/">Go to the overview</Link></Empty>
    </Page>
  ),
})

const page = <Path extends string>(path: Path, load: () => Promise<{ default: FunctionComponent }>) =>
  createRoute({ getParentRoute: () => root, path, component: lazyRouteComponent(load) })

export const router = createRouter({
  routeTree: root.addChildren([
    page('/', () => import('./pages/overview/Overview')),
    page('/start', () => import('./pages/overview/FirstRun')),
    page('/traces', () => import('./pages/traces/Traces')),
    page('/traces/$id', () => import('./pages/trace/TracePage')),
    page('/sessions', () => import('./pages/people/Sessions')),
    // A session's id is the sender's own text, which a path could not always hold.
    page('/sessions/read', () => import('./pages/people/Session')),
    page('/users', () => import('./pages/people/Users')),
    page('/logs', () => import('./pages/signals/Logs')),
    // Prometheus has /metrics.
    page('/series', () => import('./pages/signals/Metrics')),
    page('/runs', () => import('./pages/runs/Runs')),
    page('/runs/$id', () => import('./pages/runs/RunPage')),
    page('/workflows', () => import('./pages/runs/Workflows')),
    page('/workflows/$name', () => import('./pages/runs/WorkflowPage')),
    page('/datasets', () => import('./pages/datasets/Datasets')),
    page('/datasets/$id', () => import('./pages/datasets/DatasetPage')),
    page('/experiments', () => import('./pages/experiments/Experiments')),
    page('/experiments/compare', () => import('./pages/experiments/Compare')),
    page('/experiments/$id', () => import('./pages/experiments/ExperimentPage')),
    page('/scoring', () => import('./pages/scoring/Rules')),
    page('/monitors', () => import('./pages/monitors/Monitors')),
    page('/monitors/$id', () => import('./pages/monitors/MonitorPage')),
    page('/objectives/$id', () => import('./pages/monitors/ObjectivePage')),
    page('/themes', () => import('./pages/themes/Themes')),
    page('/themes/$id', () => import('./pages/themes/ThemePage')),
    page('/privacy', () => import('./pages/privacy/Privacy')),
    page('/audit', () => import('./pages/audit/Audit')),
  ]),
  // Values stay text: by default an id of digits would be read as a number, and rounded.
  parseSearch: (text) => Object.fromEntries([...new URLSearchParams(text)].filter(([, value]) => value)),
  stringifySearch: (search: Search) => {
    const text = new URLSearchParams(Object.entries(search).filter((entry): entry is [string, string] => Boolean(entry[1]))).toString()
    return text && `?${text}`
  },
  // This loads a page's code ahead, never its data.
  defaultPreload: 'intent',
  scrollRestoration: true,
  defaultErrorComponent: ({ error }) => <Failure error={error instanceof Error ? error : new Error('This page failed.')} retry={() => location.reload()} />,
})

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router
  }
}
