import type { Page } from '@playwright/test'
import { expect, expectAccessible, settled, test } from './fixtures'
import { sections } from './pages'

/** Stays in one document, where axe is loaded and warm. The empty page between two shows that the first has gone. */
async function visit(page: Page, path: string) {
  const between = page.getByRole('heading', { name: 'Not found' })
  await page.evaluate(() => history.pushState({}, '', '/nowhere'))
  await expect(between).toBeVisible()
  await page.evaluate((to) => history.pushState({}, '', to), path)
  await expect(between).toBeHidden()
}

for (const [section, pagesOf] of Object.entries(sections)) {
  test(`the pages of ${section} pass axe and fit their screens, light at 1440 px and dark at 390`, async ({ page, demo }) => {
    await page.goto(`${demo.url}/nowhere`)
    for (const path of await pagesOf(demo)) {
      await visit(page, path)
      for (const [colorScheme, width] of [['light', 1440], ['dark', 390]] as const) {
        await page.emulateMedia({ colorScheme })
        await page.setViewportSize({ width, height: 800 })
        await settled(page)
        await expectAccessible(page)
        expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBeLessThanOrEqual(width)
      }
    }
  })
}
