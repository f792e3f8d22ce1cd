import { execSync } from 'node:child_process'
import { expect, expectAccessible, test } from './fixtures'

test('the first run shows lines to paste, and moves on to the trace that they send', async ({ page, start }) => {
  const daemon = await start()
  await page.goto(daemon.url)
  await expect(page.getByRole('heading', { name: 'Send your first trace' })).toBeVisible()
  await expect(page.getByText('Listening.')).toBeVisible()
  await expectAccessible(page)

  await page.getByRole('tab', { name: 'curl' }).click()
  execSync(await page.getByRole('group', { name: 'curl: request' }).innerText(), { stdio: 'pipe' })

  await expect(page.getByRole('heading', { name: 'answer', level: 1 })).toBeVisible()
  await expect(page.getByRole('tabpanel')).toContainText(/Where is my order\?.*It arrives on Tuesday\./)
  await page.getByRole('treeitem').click()
  await expect(page.locator('mark.redacted')).toHaveText('[redacted]')
})

test('a project name from the address cannot add a command to the lines', async ({ page, start, refusals }) => {
  refusals.push(400)
  const daemon = await start()
  await page.goto(`${daemon.url}/start?tab=curl&project=${encodeURIComponent("x'; echo planted; '")}`)
  const lines = await page.getByRole('group', { name: 'curl: request' }).innerText()
  expect(execSync(`curl() { :; }; ${lines}`).toString()).toBe('')
})
