import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from './fixtures'

const captures = '../../test/testdata/corpus/captures'

test('every captured framework reads as the same conversation', async ({ page, start }) => {
  const daemon = await start()
  const names = readdirSync(captures)
  expect(names.length).toBeGreaterThan(0)
  for (const name of names) {
    await test.step(name, async () => {
      const { requests, expect: known } = JSON.parse(readFileSync(`${captures}/${name}/case.json`, 'utf8'))
      for (const { path, headers, body } of requests) await fetch(daemon.url + path, { method: 'POST', headers, body: readFileSync(`${captures}/${name}/${body}`) })
      await page.goto(`${daemon.url}/traces/${known.trace_id}`)
      const thread = page.getByRole('tabpanel')
      await expect(thread.locator('.turn:not(.system) header > b')).toHaveText(['User', 'Assistant', 'Assistant'])
      await expect(thread.locator('.turn:not(.system) .parts')).toHaveText([known.question, /lookup_order.*Given.*order_id.*A-1042.*Returned.*Tuesday/, known.answer ?? /Tuesday/])
      await expect(thread).not.toContainText(/[{}]/)
      await expect(thread.locator('.tool').getByRole('link')).toHaveCount(known.tool_calls ?? 0)
    })
  }
})
