import type { Daemon } from './daemon'

const first = async (demo: Daemon, path: string) => (await demo.get(path)).items[0]
const failedTrace = (demo: Daemon) => first(demo, '/traces?status=error&tool=track_parcel&sort=cost&limit=1')

/** An address of each page, with the demo's data on it. */
export const sections: Record<string, (demo: Daemon) => Promise<string[]>> = {
  'the overview and governance': async () => ['/', '/start', '/privacy', '/audit'],
  async traces(demo) {
    const trace = `/traces/${(await failedTrace(demo)).trace_id}`
    return ['/traces?previews=1', trace, `${trace}?tab=step`, `${trace}?tab=feedback`]
  },
  'people, logs and metrics': async (demo) => ['/sessions', `/sessions/read?id=${(await failedTrace(demo)).session_id}`, '/users', '/logs', '/series'],
  async runs(demo) {
    const { id, definition } = await first(demo, '/runs?status=failed')
    return ['/runs', `/runs/${id}`, `/runs/${id}?tab=history`, '/workflows', `/workflows/${definition}`]
  },
  async evaluation(demo) {
    const [candidate, baseline] = (await demo.get('/experiments')).items
    return ['/datasets', `/datasets/${candidate.dataset_id}`, '/experiments', `/experiments/${candidate.id}`, `/experiments/compare?baseline=${baseline.id}&candidate=${candidate.id}`, '/scoring']
  },
  async 'monitors and themes'(demo) {
    const own = async (list: string) => `${list}/${(await first(demo, list)).id}`
    return ['/monitors', await own('/monitors'), await own('/objectives'), '/themes', '/themes?tab=flow', await own('/themes')]
  },
}
