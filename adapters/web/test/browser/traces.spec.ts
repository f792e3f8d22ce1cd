import { exchange, minutesAgo, said, spanId, traceId } from './daemon'
import { confirm, downloadOf, expect, goTo, rowsOf, test } from './fixtures'

test('a spike on the overview leads to the failing span', async ({ page, demo }) => {
  await page.goto(demo.url)
  const chart = page.getByRole('slider', { name: 'Errors over time' })
  const steps = Number(await chart.getAttribute('aria-valuemax')) + 1
  await chart.press('Home')
  const failures = []
  for (let i = 0; i < steps; i++) {
    failures.push(Number((await chart.getAttribute('aria-valuetext'))?.match(/Failed (\d+)/)?.[1]))
    await page.keyboard.press('ArrowRight')
  }
  const spike = Math.max(...failures)
  expect(spike).toBeGreaterThan(10)
  const plot = chart.locator('.u-over')
  const width = (await plot.boundingBox())?.width ?? 0
  await plot.click({ position: { x: ((failures.indexOf(spike) + 0.5) / steps) * width, y: 60 } })

  await expect(page.getByRole('table', { name: 'Traces' })).toHaveAttribute('aria-rowcount', String(spike + 1))
  await page.getByRole('searchbox').fill('ReadTimeout')
  await Promise.all([page.waitForResponse(/q=ReadTimeout/), page.keyboard.press('Enter')])
  await rowsOf(page, 'Traces').getByRole('link', { name: 'support-agent' }).first().click()
  await page.getByRole('button', { name: 'track_parcel failed.' }).click()
  await expect(page.getByRole('treeitem', { selected: true })).toContainText('track_parcel')
  await expect(page.getByRole('tabpanel')).toContainText('did not answer within 10 s')

  await page.reload()
  await expect(page.getByRole('treeitem', { selected: true })).toContainText('track_parcel')
})

test('search, filters and previews live in the address, and only asking for payloads is audited', async ({ page, start }) => {
  const daemon = await start()
  await daemon.ingest({ spans: [exchange(1, 'Is the jacket waterproof?', 'Yes.', { user_id: 'customer-1' }), exchange(2, 'Where is my tent?', 'In Leeds.')] })
  await page.goto(daemon.url)
  for (const name of ['Users', 'Sessions', 'Traces']) await goTo(page, name)
  await expect(rowsOf(page, 'Traces')).toHaveCount(2)
  await page.getByRole('link', { name: 'chat 1' }).hover()
  await page.getByRole('button', { name: 'Filters' }).click()
  await page.getByLabel('User', { exact: true }).fill('customer-1')
  await page.getByRole('button', { name: 'Apply' }).click()
  await expect(rowsOf(page, 'Traces')).toHaveText([/chat 1/])
  expect(page.url()).not.toContain('customer-1')
  expect((await daemon.get('/audit')).items).toEqual([])

  await page.getByRole('button', { name: 'Remove the filter User' }).click()
  await page.getByRole('searchbox').fill('tent')
  await page.keyboard.press('Enter')
  await expect(rowsOf(page, 'Traces')).toHaveText([/chat 2/])
  await page.getByRole('button', { name: 'Previews' }).click()
  await page.reload()
  await expect(rowsOf(page, 'Traces')).toHaveText([/Where is my tent\?.*In Leeds\./])
  expect((await daemon.get('/audit')).items[0].action).toBe('search_traces')

  await page.getByRole('searchbox').fill('canoe')
  await page.keyboard.press('Enter')
  await expect(page.getByText('No trace matches')).toBeVisible()
  await page.goto(`${daemon.url}/users?release=none`)
  await expect(page.getByText('No user matches')).toBeVisible()
})

test('a long list scrolls to its end with few rows drawn, and follows new traces', async ({ page, start }) => {
  const daemon = await start()
  await daemon.ingest({ spans: Array.from({ length: 450 }, (_, n) => exchange(n + 1, 'q', 'a')) })
  await Promise.all([page.waitForResponse(/limit=20/), page.goto(`${daemon.url}/traces?live=1`)])
  await expect(rowsOf(page, 'Traces').first()).toContainText('chat 450')
  await daemon.ingest({ spans: [exchange(999, 'q', 'a')] })
  await expect(rowsOf(page, 'Traces').first()).toContainText('chat 999')
  await expect(async () => {
    await page.keyboard.press('End')
    await expect(page.getByRole('link', { name: 'chat 1', exact: true })).toBeInViewport({ timeout: 500 })
  }).toPass()
  expect(await rowsOf(page, 'Traces').count()).toBeLessThan(60)
})

test('a trace grows while it is open, and a waterfall of 5,000 steps works by keyboard', async ({ page, start }) => {
  const daemon = await start()
  const root = { trace_id: traceId(1), span_id: spanId(1), name: 'root', type: 'agent_run', started_at: minutesAgo(60), duration_ms: 5000 }
  await daemon.ingest({ spans: [root] })
  await page.goto(`${daemon.url}/traces/${traceId(1)}?tab=logs`)
  await expect(page.getByText('This trace has no log lines')).toBeVisible()
  await daemon.ingest({ logs: [{ trace_id: traceId(1), level: 'info', message: 'fanning out' }] })
  await daemon.ingest({ spans: Array.from({ length: 4999 }, (_, n) => exchange(n + 2, 'q', 'a', { trace_id: traceId(1), span_id: spanId(n + 2), parent_span_id: spanId(1) })) })
  await expect(page.getByRole('treeitem').first()).toContainText('690K')
  await expect(page.getByRole('tabpanel')).toContainText('fanning out')

  const tree = page.getByRole('tree')
  const selected = page.getByRole('treeitem', { selected: true })
  await tree.press('End')
  await expect(selected).toContainText('chat 5000')
  await expect(selected).toBeInViewport()
  expect(await page.getByRole('treeitem').count()).toBeLessThan(60)
  await tree.press('ArrowLeft')
  await expect(selected).toContainText('root')
  await tree.press('ArrowLeft')
  await expect(page.getByRole('treeitem')).toHaveCount(1)
})

test('a session reads as one conversation, with nothing said twice', async ({ page, start }) => {
  const daemon = await start()
  const session = { session_id: 'chat/7?#1' }
  const history = [said('system', 'Be brief.'), said('user', 'Hello'), said('assistant', 'Hi there')]
  await daemon.ingest({ spans: [
    exchange(1, '', 'Hi there', { ...session, input: history.slice(0, 2) }),
    exchange(2, '', 'On Tuesday', { ...session, input: [...history, said('user', 'When will it come?')] }),
  ] })
  await page.goto(`${daemon.url}/sessions`)
  await page.getByRole('link', { name: session.session_id }).click()
  await expect(page.locator('.turn .parts')).toHaveText(['Be brief.', 'Hello', 'Hi there', 'When will it come?', 'On Tuesday'])
})

test('feedback is stored on the trace, its logs are shown, and it can be downloaded and deleted', async ({ page, start, refusals }) => {
  refusals.push(404) // a poll may come between the deletion and leaving the page
  const daemon = await start()
  await daemon.ingest({ spans: [exchange(1, 'Where is it?', 'No idea.')], logs: [{ trace_id: traceId(1), timestamp: minutesAgo(29), level: 'warn', message: 'the cache was cold' }] })
  await page.goto(`${daemon.url}/logs`)
  await rowsOf(page, 'Logs').getByRole('link').click()
  await page.getByRole('tab', { name: 'Logs' }).click()
  await expect(page.getByRole('tabpanel')).toContainText('the cache was cold')

  await page.getByRole('tab', { name: 'Scores and feedback' }).click()
  await page.getByLabel('Your comment').fill('It should have looked.')
  await page.getByRole('button', { name: 'Bad answer' }).click()
  await expect(page.getByRole('definition').filter({ hasText: 'It should have looked.' }).getByRole('img', { name: 'Bad' })).toBeVisible()
  expect((await daemon.get('/feedback')).items).toMatchObject([{ trace_id: traceId(1), value: false, comment: 'It should have looked.' }])

  expect(JSON.parse(await downloadOf(page.getByRole('button', { name: 'Download as JSON' }))).spans).toHaveLength(1)
  await page.getByRole('button', { name: 'Delete this trace' }).click()
  await confirm(page, 'Delete')
  await expect(page.getByText('No traces yet')).toBeVisible()
})

test('a page that cannot be read says why, and recovers', async ({ page, start, refusals }) => {
  refusals.push(404)
  const daemon = await start()
  await page.goto(`${daemon.url}/traces/${traceId(1)}`)
  await expect(page.getByRole('alert')).toContainText(/no .*trace/i)
  await daemon.ingest({ spans: [exchange(1, 'Late?', 'A little.')] })
  await expect(page.getByText('A little.')).toBeVisible()
})
