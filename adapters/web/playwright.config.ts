import { defineConfig } from '@playwright/test'
import { launchOptions } from './scripts/chromium.js'

export default defineConfig({
  testDir: 'test',
  globalSetup: './test/browser/build.ts',
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  reporter: 'list',
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 30_000,
    launchOptions,
  },
})
