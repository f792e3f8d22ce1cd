import { exchange, minutesAgo, said, traceId } from './daemon'
import { downloadOf, expect, settled, test } from './fixtures'

const markup = '<script>alert(1)</script><img src=x onerror=alert(2)>'
const hostile = `${markup}\u202Egnp\u200B`
const shown = `${markup}[U+202E]gnp[U+200B]`
const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

test('markup and hidden characters stay inert and visible on every page', async ({ page, start }) => {
  const daemon = await start('--no-redact', '--runs')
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
  const dataset = await daemon.post('/datasets', { name: markup, description: hostile })
  const { ids: [item_id] } = await daemon.post(`/datasets/${dataset.id}/items`, { items: [{ input: hostile, expected: hostile }] })
  const experiment = await daemon.post('/experiments', { dataset_id: dataset.id })
  await daemon.post(`/experiments/${experiment.id}/results`, { items: [{ item_id, output: hostile, scores: [{ name: 'graded', value: 0, reason: hostile }] }] })
  await daemon.post('/definitions', { name: 'hold', description: hostile, steps: [{ id: 'hold', kind: 'wait', signal: 'go' }] })
  const run = await daemon.post('/runs', { definition: 'hold', input: { [hostile]: hostile } })
  const later = ['/datasets', `/datasets/${dataset.id}`, `/experiments/${experiment.id}`, '/workflows/hold', `/runs/${run.id}?tab=data`]
  const trace = `/traces/${traceId(1)}`
  const id = encodeURIComponent(hostile)
  for (const path of ['/?by=model', '/traces?previews=1', `/traces?model=${id}`, trace, `${trace}?tab=step`, `${trace}?tab=step&json=1`, `${trace}?tab=logs`, `${trace}?tab=feedback`, '/sessions', `/sessions/read?id=${id}`, '/users', '/logs', '/series', ...later]) {
    await page.goto(daemon.url + path)
    await settled(page)
    await expect(page.locator('main'), path).toContainText(shown)
    await expect(page.locator('main').locator('script, img'), path).toHaveCount(0)
    // An option's value is never drawn, and must stay as it was stored.
    expect((await page.content()).replace(/<option value="[^"]*"/g, ''), path).not.toMatch(/[\u202E\u200B]/)
  }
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
