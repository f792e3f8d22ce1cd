// Measures the pages of a running daemon in Chromium. `test/bench/run ui` fills a store and calls it.
import { chromium } from '@playwright/test'
import { launchOptions } from './chromium.js'

const [origin] = process.argv.slice(2)
const browser = await chromium.launch(launchOptions)
const get = async (path) => (await fetch(`${origin}/v1/api${path}`)).json()
const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.round(share * (values.length - 1))]

/** Opens a page with an empty cache, and waits until its data is drawn. */
async function open(path) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } })
  await page.goto(origin + path, { waitUntil: 'commit' })
  const drawn = () => document.querySelector('h1') && !document.querySelector('.loading:not(.paged + .loading)') && performance.now()
  const took = await (await page.waitForFunction(drawn)).jsonValue()
  if (await page.locator('.state.failure').count()) throw new Error(`${path} failed`)
  return { page, took }
}

async function measureFirstScreen() {
  const { page } = await open('/')
  await page.waitForLoadState('networkidle')
  const bytes = await page.evaluate(() => performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0))
  console.log(`first screen: ${Math.round(bytes / 1000)} KB on the wire, with its fonts and data`)
  await page.close()
}

async function measurePage(path) {
  const times = []
  for (let i = 0; i < 5; i++) {
    const { page, took } = await open(path)
    times.push(Math.round(took))
    await page.close()
  }
  console.log(`${path.slice(0, 40).padEnd(40)} first ${times[0]} ms, median ${percentile(times, 0.5)} ms`)
}

async function sendLongTrace(steps) {
  const trace_id = 'f'.repeat(32)
  const id = (n) => (n + 1).toString(16).padStart(16, '0')
  const spans = Array.from({ length: steps }, (_, n) => ({
    trace_id, span_id: id(n), parent_span_id: n ? id(n % 10 === 1 ? 0 : n - ((n - 1) % 10)) : undefined,
    name: `step ${n}`, type: n % 2 ? 'model_generation' : 'tool_call', model: 'gpt-4o-mini', input: `question ${n}`, output: `answer ${n}`,
    started_at: new Date(Date.now() - 600_000 + n * 100).toISOString(), duration_ms: 90, usage: { input_tokens: 120, output_tokens: 18 },
  }))
  const response = await fetch(`${origin}/v1/ingest`, { method: 'POST', body: JSON.stringify({ spans }) })
  if (!response.ok) throw new Error(await response.text())
  return `/traces/${trace_id}`
}

/** Scrolls four rows a frame, as a quick flick of the wheel does. */
async function measureScrolling(path) {
  const { page } = await open(path)
  const frames = await page.getByRole('tree').evaluate(async (tree) => {
    const stamps = []
    while (stamps.length < 600) {
      stamps.push(await new Promise(requestAnimationFrame))
      tree.scrollTop += 120
    }
    return stamps.slice(1).map((stamp, i) => stamp - stamps[i])
  })
  console.log(`scrolling it: a frame takes ${percentile(frames, 0.5).toFixed(1)} ms at the median, ${percentile(frames, 0.99).toFixed(1)} ms at the 99th percentile`)
}

await measureFirstScreen()
const [trace] = (await get('/traces?limit=1')).items
const long = await sendLongTrace(5000)
const post = async (path, body) => (await fetch(`${origin}/v1/api${path}`, { method: 'POST', body: JSON.stringify(body) })).json()
const monitor = await post('/monitors', { name: 'Errors', metric: 'error_rate', window: '1h', threshold: 0.5 })
const objective = await post('/objectives', { name: 'Answers', target: 0.9, period: '30d' })
const paths = ['/', '/?range=30d', '/?range=30d&by=model', '/traces', '/traces?previews=1', '/traces?sort=cost', `/traces/${trace.trace_id}`, '/sessions', `/sessions/read?id=${trace.session_id}`, '/users', '/logs', '/series', '/monitors', `/monitors/${monitor.id}`, `/objectives/${objective.id}`, '/themes', '/privacy', '/audit', long]
for (const path of paths) await measurePage(path)
await measureScrolling(long)
await browser.close()
