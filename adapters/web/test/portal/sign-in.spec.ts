import { startDaemon } from '../browser/daemon'
import { act, anyPorts, api, card, expect, giveSecondFactor, oauthOf, press, publicPortOf, signIn, submit, test } from './fixtures'
import { startRecorder } from './recorder'

test('a secret field does not travel through step-up', async ({ world }) => {
  const page = await world.visit('ada', 'admin/systems')
  await press(page, 'Add a system')
  await submit(page, 'Save', { system: 'jira', ...oauthOf(world) })
  await giveSecondFactor(page, 'ada')
  await expect(page.getByLabel('Token URL')).toHaveValue(oauthOf(world).token_url)
  await expect(page.getByLabel('Client secret')).toHaveValue('')
})

test('someone who comes back without proof is refused, and not sent round again', async ({ world }) => {
  const { provider, tracker } = world
  const page = await world.visit('ben', 'admin/servers')
  for (const ignoresAcr of [false, true]) {
    provider.faults.ignoresAcr = ignoresAcr
    await press(page, 'Add a server')
    await submit(page, 'Add', { system: 'jira', url: tracker.url })
    await (ignoresAcr ? signIn : giveSecondFactor)(page, 'ben')
    await expect(page.getByText('The portal never enrols one')).toBeVisible()
    await page.goto(`${world.front.url}/portal/admin/servers`)
    await expect(page.getByText('No servers')).toBeVisible()
    await expect(page.getByRole('dialog')).toHaveCount(0)
  }
  expect(provider.asked).toHaveLength(3)
})

test('the portal says so when the provider loses the proof in the exchange, or refuses to exchange', async ({ world }) => {
  const { provider, tracker } = world
  provider.faults.losesProof = true
  const page = await world.visit('ada', 'admin/servers')
  await press(page, 'Add a server')
  await submit(page, 'Add', { system: 'jira', url: tracker.url })
  await giveSecondFactor(page, 'ada')
  await submit(page, 'Add')
  await expect(page.getByRole('alert')).toContainText('must carry auth_time, and acr or amr, through token exchange')
  provider.faults.refusesExchange = true
  await page.reload()
  await expect(page.getByRole('alert')).toContainText('refused the token exchange with invalid_target')
})

test('a user is no administrator, and signs out', async ({ world }) => {
  const page = await world.visit('uma', 'admin/servers')
  await expect(page.getByRole('heading', { name: 'For administrators' })).toBeVisible()
  await expect(page.getByRole('link', { name: 'Servers' })).toHaveCount(0)
  await expect(api(page, 'GET', '/admin/v1/servers')).rejects.toThrow('not_admin')
  await press(page, 'Sign out')
  await expect(page.getByRole('heading', { name: 'You are signed out' })).toBeVisible()
  await expect(api(page, 'GET', '/user/v1/catalog')).rejects.toThrow('login_required')
})

test('a session outlives its access token, and a form outlives its session', async ({ world }) => {
  world.provider.lives.accessToken = 29 // so each request finds it due
  const page = await world.visit('ada', 'admin/emergency')
  await expect(page.getByText('No overrides')).toBeVisible()
  expect(world.provider.grants).toContain('refresh_token')
  await press(page, 'Add an override')
  await page.context().clearCookies()
  await submit(page, 'Put in force', { id: 'freeze', text: 'forbid(principal, action, resource);' })
  await signIn(page, 'ada')
  await expect(page.getByRole('dialog')).not.toContainText('second factor')
  await submit(page, 'Put in force')
  await expect(card(page, 'Overrides')).toContainText('forbid(principal, action, resource);')
})

test('the demo’s portal takes the logins that it prints', async ({ page }) => {
  const front = await startRecorder(() => direct)
  const demo = await startDaemon('gateway', 'demo', '--gateway-acknowledge-insecure', `--gateway-public-url=${front.url}`, ...anyPorts)
  const direct = await publicPortOf(demo)
  try {
    const [, address, admin, user, password] = /The portal is at (\S+)\. Sign in as (\S+) or (\S+), with the password (\w+)/.exec(demo.output()) ?? []
    const enter = async (text: string, who = admin) => {
      await page.getByLabel('password').fill(text)
      await press(page, `Continue as ${who}`)
    }
    await page.goto(`${address}admin/servers/notes`)
    await enter('a guess')
    await expect(page.getByRole('alert')).toHaveText('That is not the password.')
    await enter(password)
    await act(page, 'Disable notes__save', 'Disable', { reason: 'A trial' })
    await press(page, 'Enable notes__save')
    await submit(page, 'Enable')
    await page.getByLabel('password').fill(password)
    await page.keyboard.press('Enter')
    await submit(page, 'Enable')
    await expect(card(page, 'Tools').getByText('Approved')).toHaveCount(3)
    await press(page, 'Sign out')
    await page.waitForURL('**/signed-out')
    await page.goto(front.url)
    await enter(password, user)
    await expect(page.getByText('It offers 3 of your 3 tools')).toBeVisible()
  } finally {
    await Promise.all([demo.stop(), front.stop()])
  }
})
