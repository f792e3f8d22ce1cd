import type { Page } from '@playwright/test'
import { exchange, minutesAgo, said, traceId, type Daemon } from './daemon'
import { downloadOf, expect, settled, test } from './fixtures'

const markup = '<script>alert(1)</script><img src=x onerror=alert(2)>'
const hostile = `${markup}\u202Egnp\u200B`
const shown = `${markup}[U+202E]gnp[U+200B]`
const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

async function expectInert(page: Page, daemon: Daemon, paths: string[]) {
  for (const path of paths) {
    await page.goto(daemon.url + path)
    await settled(page)
    await expect(page.locator('main'), path).toContainText(shown)
    await expect(page.locator('main').locator('script, img'), path).toHaveCount(0)
    // An option's value is never drawn, and must stay as it was stored.
    expect((await page.content()).replace(/<option value="[^"]*"/g, ''), path).not.toMatch(/[\u202E\u200B]/)
  }
}

test('markup and hidden characters in signals stay inert and visible on every page', async ({ page, start }) => {
  const daemon = await start('--no-redact')
  const everywhere = { session_id: hostile, user_id: hostile, release: hostile, service_name: hostile }
  const on = { trace_id: traceId(1), timestamp: minutesAgo(20), ...everywhere }
  await daemon.ingest({
    spans: [exchange(1, hostile, hostile, { ...everywhere, name: hostile, model: hostile, tags: [hostile], status: 'error', error: { type: hostile, message: hostile }, metadata: { [hostile]: hostile } })],
    logs: [{ ...on, level: 'info', message: hostile, fields: { [hostile]: hostile } }],
    metrics: [{ ...on, name: hostile, kind: 'gauge', value: 1, labels: { [hostile]: hostile } }],
    scores: [{ ...on, name: hostile, value: 1, reason: hostile }],
    feedback: [{ ...on, name: hostile, value: hostile, comment: hostile }],
  })
  await daemon.get(`/subjects/${encodeURIComponent(hostile)}?counts_only=true`)
  const trace = `/traces/${traceId(1)}`
  const id = encodeURIComponent(hostile)
  await expectInert(page, daemon, [
    '/?by=model', '/traces?previews=1', `/traces?model=${id}`, trace, `${trace}?tab=step`, `${trace}?tab=step&json=1`, `${trace}?tab=logs`, `${trace}?tab=feedback`,
    '/sessions', `/sessions/read?id=${id}`, '/users', '/logs', '/series', '/audit',
  ])
})

test('so do those in datasets, experiments, rules, alerts, themes and runs', async ({ page, start }) => {
  const daemon = await start('--no-redact', '--runs')
  const notes = [1, 2, 3].flatMap((n) => ['goal', 'behavior', 'outcome'].map((aspect) => ({ trace_id: traceId(n), aspect, text: hostile })))
  await daemon.ingest({ spans: [1, 2, 3].map((n) => exchange(n, 'q', 'a')), aspect_notes: notes })
  const [theme] = (await daemon.get('/themes?aspect=goal')).items
  const dataset = await daemon.post('/datasets', { name: hostile, description: hostile })
  const { ids: [item_id] } = await daemon.post(`/datasets/${dataset.id}/items`, { items: [{ input: hostile, expected: hostile }] })
  const experiments = []
  for (const value of [1, 0]) {
    const { id } = await daemon.post('/experiments', { dataset_id: dataset.id, name: hostile })
    await daemon.post(`/experiments/${id}/results`, { items: [{ item_id, output: hostile, scores: [{ name: hostile, value, reason: hostile }] }] })
    experiments.push(id)
  }
  const watching = { name: hostile, filter: { release: hostile } }
  await daemon.post('/scoring-rules', { ...watching, scorers: [{ name: 'no_error', as: hostile }] })
  const monitor = await daemon.post('/monitors', { ...watching, metric: 'mean_score', score_name: hostile, window: '1h', threshold: 0.5 })
  const objective = await daemon.post('/objectives', { ...watching, target: 0.9, period: '7d' })
  await daemon.post('/definitions', { name: 'hold', description: hostile, steps: [{ id: 'hold', kind: 'wait', signal: 'go' }] })
  const run = await daemon.post('/runs', { definition: 'hold', input: { [hostile]: hostile } })
  await expectInert(page, daemon, [
    '/datasets', `/datasets/${dataset.id}`, '/experiments', `/experiments/${experiments[0]}`, `/experiments/compare?baseline=${experiments[0]}&candidate=${experiments[1]}`,
    '/scoring', '/monitors', `/monitors/${monitor.id}`, `/objectives/${objective.id}`, '/themes', '/themes?tab=flow', `/themes/${theme.id}`, '/workflows/hold', `/runs/${run.id}?tab=data`,
  ])
})

test('Markdown is formatted but loads nothing, and only an image that came inline is drawn', async ({ page, start }) => {
  const daemon = await start()
  // A closed port of this machine: had the page asked for it, the fixture would say so.
  const remote = 'http://127.0.0.1:9/pixel.png'
  const links = `![x](${remote}) [click](javascript:alert(1)) <!-- unseen -->`
  const input = [{ role: 'user', parts: [{ type: 'blob', mime_type: 'image/png', content: pixel }, { type: 'uri', uri: remote }, { type: 'blob', mime_type: 'image/svg+xml', content: btoa('<svg onload="alert(1)"/>') }] }]
  await daemon.ingest({ spans: [exchange(1, '', '', { input, output: [said('assistant', `**Bold** ${links}`)] })] })
  await page.goto(`${daemon.url}/traces/${traceId(1)}`)
  await expect(page.locator('.markdown')).toHaveText(`Bold ${links}`)
  await expect(page.locator('.markdown strong')).toHaveText('Bold')
  await expect(page.locator('.parts a')).toHaveCount(0)
  await expect(page.locator('main img')).toHaveJSProperty('naturalWidth', 1)
  await expect(page.locator('.turn.user')).toContainText(remote)
})

test('big integers keep their digits, and a CSV holds no formula', async ({ page, start }) => {
  const daemon = await start()
  const big = '123456789012345678901234567890'
  await daemon.ingest(JSON.stringify({ spans: [exchange(1, 'q', 'a', { name: '=HYPERLINK("x")', metadata: { order: 'BIG' } })] }).replace('"BIG"', big))
  await page.goto(`${daemon.url}/traces/${traceId(1)}?tab=step`)
  await expect(page.getByRole('tabpanel')).toContainText(big)
  expect(await downloadOf(page.getByRole('button', { name: 'Download as JSON' }))).toContain(`"order": ${big}`)
  await page.goto(`${daemon.url}/traces`)
  expect(await downloadOf(page.getByRole('button', { name: 'CSV' }))).toContain(`"'=HYPERLINK(""x"")"`)
})
