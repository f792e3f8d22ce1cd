import { expect, expectAccessible, settled, test } from './fixtures'
import { pagesOf } from './pages'

for (const [colorScheme, width] of [['light', 1440], ['dark', 390]] as const) {
  test(`every page passes axe and fits its screen, ${colorScheme} at ${width} px`, async ({ page, demo }) => {
    test.slow()
    await page.emulateMedia({ colorScheme })
    await page.setViewportSize({ width, height: 800 })
    for (const path of Object.values(await pagesOf(demo))) {
      await page.goto(demo.url + path)
      await settled(page)
      await expectAccessible(page)
      expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBeLessThanOrEqual(width)
    }
  })
}
