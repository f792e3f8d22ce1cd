import type { Daemon } from './daemon'

/** An address of each page, with the demo's data on it. */
export async function pagesOf(demo: Daemon) {
  const [trace] = (await demo.get('/traces?status=error&tool=track_parcel&sort=cost&limit=1')).items
  const first = async (path: string) => (await demo.get(path)).items[0]
  const run = await first('/runs?status=failed')
  const [candidate, baseline] = (await demo.get('/experiments')).items
  return {
    overview: '/',
    start: '/start',
    traces: '/traces?previews=1',
    trace: `/traces/${trace.trace_id}`,
    step: `/traces/${trace.trace_id}?tab=step`,
    feedback: `/traces/${trace.trace_id}?tab=feedback`,
    sessions: '/sessions',
    session: `/sessions/read?id=${trace.session_id}`,
    users: '/users',
    logs: '/logs',
    metrics: '/series',
    runs: '/runs',
    run: `/runs/${run.id}`,
    history: `/runs/${run.id}?tab=history`,
    workflows: '/workflows',
    workflow: `/workflows/${run.definition}`,
    datasets: '/datasets',
    dataset: `/datasets/${candidate.dataset_id}`,
    experiments: '/experiments',
    experiment: `/experiments/${candidate.id}`,
    comparison: `/experiments/compare?baseline=${baseline.id}&candidate=${candidate.id}`,
    scoring: '/scoring',
    monitors: '/monitors',
    monitor: `/monitors/${(await first('/monitors')).id}`,
    objective: `/objectives/${(await first('/objectives')).id}`,
    themes: '/themes',
    flow: '/themes?tab=flow',
    theme: `/themes/${(await first('/themes')).id}`,
    privacy: '/privacy',
    audit: '/audit',
  }
}
