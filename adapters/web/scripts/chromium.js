import { execSync } from 'node:child_process'

/** The system's Chromium, else the one that `npx playwright install chromium` fetches. */
const executablePath = process.env.MCPD_TEST_CHROMIUM || execSync('command -v chromium || command -v chromium-browser || command -v google-chrome || true').toString().trim() || undefined

export const launchOptions = { executablePath, args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic', '--no-first-run'] }
