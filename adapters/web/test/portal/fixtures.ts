import { createHmac } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { expect, test as base, type Browser, type Locator, type Page } from '@playwright/test'
import { startDaemon } from '../browser/daemon'
import { outside } from './outside'
import { oneTimeCode, password, startProvider } from './provider'
import { startRecorder } from './recorder'
import { startTracker } from './servers'

export { expect }

const { Client } = await outside('@modelcontextprotocol/sdk/client/index.js')
const { StreamableHTTPClientTransport } = await outside('@modelcontextprotocol/sdk/client/streamableHttp.js')

export const anyPorts = ['--gateway-listen=127.0.0.1:0', '--gateway-internal-listen=127.0.0.1:0']

export async function publicPortOf(daemon: { output: () => string }) {
  const find = () => /the gateway is on.*"listen": ?"([^"]+)"/.exec(daemon.output())?.[1]
  await expect.poll(find).toBeDefined()
  return `http://${find()}`
}

/** A gateway, its identity provider, and a tracker with an OAuth server of its own. */
async function startWorld(browser: Browser) {
  const front = await startRecorder(() => direct)
  const [provider, accounts] = await Promise.all([startProvider('mcp-portal-bff', `${front.url}/portal/callback`), startProvider('jira', `${front.url}/portal/oauth/callback`)])
  const tracker = await startTracker(accounts.ownerOf)
  const secretFile = base.info().outputPath('client-secret')
  writeFileSync(secretFile, `${provider.secret}\n`)
  const daemon = await startDaemon(
    'serve', ...anyPorts, `--gateway-public-url=${front.url}`, `--gateway-issuer=${provider.issuer}`, `--gateway-portal-client-secret=file:${secretFile}`,
    '--gateway-allowed-clients=my-agent', '--gateway-profile=devstack', '--gateway-acknowledge-insecure',
  )
  const direct = await publicPortOf(daemon)
  const opened: { close: () => Promise<void> }[] = []
  const faults: string[] = []

  /** Opens a page of the portal in a browser of its own, and signs in with a password alone. */
  async function visit(user: string, path = '') {
    const context = await browser.newContext()
    opened.push(context)
    const page = await context.newPage()
    page.on('console', (message) => message.type() === 'error' && !/a status of (4\d\d|502)/.test(message.text()) && faults.push(message.text()))
    page.on('pageerror', (error) => faults.push(String(error)))
    page.on('request', (request) => [front.url, provider.issuer, accounts.issuer].includes(new URL(request.url()).origin) || faults.push(request.url()))
    await page.goto(`${front.url}/portal/${path}`)
    await signIn(page, user)
    return page
  }

  /** The official MCP client, with the user's token. */
  async function agentOf(user: string, address = `${direct}/mcp`) {
    const client = new Client({ name: 'my-agent', version: '1' })
    const headers = { Authorization: `Bearer ${await provider.tokenForAgent(user)}` }
    await client.connect(new StreamableHTTPClientTransport(new URL(address.replace(front.url, direct)), { requestInit: { headers } }))
    opened.push(client)
    const call = async (name: string, given: object): Promise<string> => (await client.callTool({ name, arguments: given })).content[0].text
    return { call, refusal: async (name: string, given: object) => JSON.parse(await call(name, given)), tools: async () => (await client.listTools()).tools.map(({ name }) => name) }
  }

  async function stop() {
    await Promise.all(opened.map((one) => one.close()))
    await Promise.all([daemon, front, provider, accounts, tracker].map((one) => one.stop()))
    expect(faults).toEqual([])
  }
  return { front, provider, accounts, tracker, daemon, visit, agentOf, stop }
}

export type World = Awaited<ReturnType<typeof startWorld>>

export const test = base.extend<{ world: World }>({
  world: async ({ browser }, use) => {
    const world = await startWorld(browser)
    await use(world)
    await world.stop()
  },
})

export const press = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true }).click()
export const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true })

export async function fill(within: Page | Locator, fields: Record<string, string>) {
  for (const [name, value] of Object.entries(fields)) await within.locator(`[name="${name}"]`).fill(value)
}

export async function signIn(page: Page, user: string, more: Record<string, string> = {}) {
  await fill(page, { User: user, Password: password, ...more })
  await press(page, 'Sign in')
  await page.waitForURL(/^[^?]*\/portal\//)
}

export const giveSecondFactor = (page: Page, user: string) => signIn(page, user, { Code: oneTimeCode })

export async function stepUp(page: Page, user: string) {
  const { origin, pathname } = new URL(page.url())
  await page.goto(`${origin}/portal/login?step_up=1&return_to=${pathname}`)
  await giveSecondFactor(page, user)
}

export async function submit(page: Page, action: string, fields: Record<string, string> = {}) {
  await fill(page.getByRole('dialog'), fields)
  await press(page.getByRole('dialog'), action)
}

/** Opens a dialog, submits it, and sees it close. */
export async function act(page: Page, opener: string, action: string, fields: Record<string, string> = {}) {
  await press(page, opener)
  await submit(page, action, fields)
  await expect(page.getByRole('dialog')).toHaveCount(0)
}

/** Calls the API as a page of the portal does. */
export async function api(page: Page, method: string, path: string, data?: object) {
  const { origin } = new URL(page.url())
  const response = await page.request.fetch(`${origin}/portal/api${path}`, { method, data, headers: { Origin: origin, 'X-Mcpd-Portal': '1' } })
  expect(response.ok(), `${path}: ${await response.text()}`).toBe(true)
  return response.status() === 204 ? undefined : response.json()
}

export const oauthOf = ({ accounts: { issuer, secret } }: World) =>
  ({ authorize_url: `${issuer}/auth`, token_url: `${issuer}/token`, revoke_url: `${issuer}/token/revocation`, client_id: 'jira', client_secret: secret })

export async function connectJira(page: Page, user: string) {
  await press(card(page, 'jira'), 'Connect')
  await signIn(page, user)
  await expect(card(page, 'jira').getByText('Connected', { exact: true })).toBeVisible()
}

export const jira = '/admin/v1/servers/jira'

/** An administrator with a fresh second factor, on the page of the tracker, whose tools are read and wait for approval. */
export async function withTracker(world: World, manifest = false) {
  const page = await world.visit('ada', 'connections')
  await stepUp(page, 'ada')
  await api(page, 'PUT', '/broker/v1/admin/systems/jira', { credential: 'user-oauth', hint: 'Use your work account.', oauth: { ...oauthOf(world), scopes: ['openid'] } })
  await page.reload()
  await connectJira(page, 'ada')
  const { certificate } = await api(page, 'POST', '/admin/v1/servers', { system: 'jira', url: world.tracker.url, manifest })
  await api(page, 'POST', `${jira}/connection/approve`, { trust: 'pinned', fingerprint: certificate.fingerprint })
  await page.goto(`${world.front.url}/portal/admin/servers/jira`)
  return page
}

export async function approveAll(page: Page, tools = '3 tools') {
  await act(page, `Review ${tools}`, 'Approve')
  await act(page, 'Write a draft', 'Save the draft')
  await act(page, 'Approve the policies', 'Approve')
}

/** RFC 6238, as an app on a phone would, for this step or a later one. */
export function codeOf(seed: string, stepsOn = 0) {
  const bits = [...seed].map((letter) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter).toString(2).padStart(5, '0')).join('')
  const step = Buffer.alloc(8)
  step.writeUInt32BE(Math.floor(Date.now() / 30_000) + stepsOn, 4)
  const mac = createHmac('sha1', Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2)))).update(step).digest()
  return String((mac.readUInt32BE(mac[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0')
}

export const seedOn = (page: Page) => page.getByRole('group', { name: 'the key' }).innerText()
