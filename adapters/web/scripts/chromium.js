import { execSync } from 'node:child_process'

/** The system's Chromium, else the one that `npx playwright install chromium` fetches. The headless shell is the same engine, with no window to pay for. */
const executablePath = process.env.MCPD_TEST_CHROMIUM || execSync('command -v chromium-headless-shell || command -v chromium || command -v chromium-browser || command -v google-chrome || true').toString().trim() || undefined

// Chromium calls home as it starts, so no name resolves.
const loopbackOnly = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'

export const launchOptions = { executablePath, args: [loopbackOnly, '--disable-gpu', '--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic', '--no-first-run'] }
