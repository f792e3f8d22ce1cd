import { readFileSync } from 'node:fs'
import AxeBuilder from '@axe-core/playwright'
import { expect, test as base, type Locator, type Page } from '@playwright/test'
import { startDaemon, type Daemon } from './daemon'

export { expect }

interface Fixtures {
  start: (...args: string[]) => Promise<Daemon>
  /** Statuses that a test provokes, which the browser logs as errors. */
  refusals: number[]
}

/** Every test also shows that the page asks nothing of another origin, logs no error and runs no stored script. */
export const test = base.extend<Fixtures, { demo: Daemon }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  demo: [async ({}, use) => {
    const daemon = await startDaemon('demo')
    await use(daemon)
    await daemon.stop()
  }, { scope: 'worker', timeout: 180_000 }],
  start: async ({ page }, use) => {
    const started: Daemon[] = []
    await use(async (...args) => started[started.push(await startDaemon(...args)) - 1])
    await page.close() // before its polls find the daemon gone
    await Promise.all(started.map((daemon) => daemon.stop()))
  },
  // eslint-disable-next-line no-empty-pattern -- as above
  refusals: ({}, use) => use([]),
  page: async ({ page, refusals }, use) => {
    const faults: string[] = []
    let origin: string | undefined
    page.on('request', (request) => {
      const url = new URL(request.url())
      if (request.isNavigationRequest()) origin ??= url.origin
      if (url.origin !== origin && url.protocol !== 'data:') faults.push(`a request to ${url}`)
    })
    page.on('console', (message) => {
      if (message.type() === 'error' && !refusals.some((status) => message.text().includes(`a status of ${status}`))) faults.push(`${message.text()} (${message.location().url})`)
    })
    page.on('pageerror', (error) => faults.push(String(error)))
    page.on('dialog', (dialog) => faults.push(`a dialog: ${dialog.message()}`) && void dialog.dismiss())
    await use(page)
    expect(faults).toEqual([])
  },
})

export async function settled(page: Page) {
  await expect(page.getByRole('heading', { level: 1 })).toBeVisible()
  // A long list always has a placeholder at its foot.
  await expect(page.locator('.loading:not(.paged + .loading)')).toHaveCount(0)
  await expect(page.locator('.state.failure')).toHaveCount(0)
}

export async function expectAccessible(page: Page) {
  // Loading axe takes as long as running it, so a document gets it once.
  const axeSource = (await page.evaluate(() => 'axe' in window)) ? ';' : undefined
  const { violations } = await new AxeBuilder({ page, axeSource }).setLegacyMode().options({ resultTypes: ['violations'] }).analyze()
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
  expect(serious.flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${page.url()} ${id}: ${node.html} ${node.failureSummary}`))).toEqual([])
}

export async function downloadOf(button: Locator) {
  const [download] = await Promise.all([button.page().waitForEvent('download'), button.click()])
  return readFileSync(await download.path(), 'utf8')
}

export const rowsOf = (page: Page, table: string) => page.getByRole('table', { name: table }).locator('tbody').getByRole('row')
export const confirm = (page: Page, name: string) => page.getByRole('dialog').getByRole('button', { name, exact: true }).click()
export const goTo = (page: Page, name: string) => page.getByRole('navigation').getByRole('link', { name, exact: true }).click()
