import type { Daemon } from './daemon'

/** An address of each page, with the demo's data on it. */
export async function pagesOf(demo: Daemon) {
  const [trace] = (await demo.get('/traces?status=error&tool=track_parcel&sort=cost&limit=1')).items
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
    privacy: '/privacy',
    audit: '/audit',
  }
}
