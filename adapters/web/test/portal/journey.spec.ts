import { act, api, approveAll, card, codeOf, connectJira, expect, giveSecondFactor, jira, oauthOf, press, seedOn, submit, test, withTracker } from './fixtures'

test('an administrator approves a server, a user connects an account and calls it, and a kill switch stops it', async ({ world }) => {
  const { tracker, provider } = world
  const admin = await world.visit('ada', 'admin/servers')
  const dialog = admin.getByRole('dialog')

  await test.step('adding a server asks for a second factor, and returns to the filled form', async () => {
    await press(admin, 'Add a server')
    await submit(admin, 'Add', { system: 'jira', url: tracker.url })
    await giveSecondFactor(admin, 'ada')
    // The provider reads max_age=0 as prompt=login.
    expect(provider.asked.at(-1)).toMatchObject({ acr_values: 'mfa', prompt: 'login', code_challenge_method: 'S256' })
    await expect(dialog).toContainText('Your second factor is confirmed')
    await expect(dialog.getByLabel('System')).toHaveValue('jira')
    await expect(dialog.getByLabel('URL')).toHaveValue(tracker.url)
    expect((await api(admin, 'GET', '/admin/v1/servers')).items).toEqual([])
    await submit(admin, 'Add')
    await admin.waitForURL('**/admin/servers/jira')
  })

  await test.step('she approves the connection, one tool and the policies', async () => {
    await act(admin, 'Set the credential', 'Save', { ...oauthOf(world), scopes: 'openid' })
    await act(admin, 'Approve the connection', 'Approve')
    await expect(card(admin, 'Connection')).toContainText('Its tools are read with your own account')
    await admin.getByRole('link', { name: 'your own connection' }).click()
    await connectJira(admin, 'ada')
    await admin.goto(`${world.front.url}/portal/admin/servers/jira`)
    await press(admin, 'Refresh')
    await act(admin, 'Review get_issue', 'Approve')
    await act(admin, 'Write a draft', 'Save the draft')
    await act(admin, 'Approve the policies', 'Approve')
  })

  const agent = await world.agentOf('uma')
  await test.step('the user’s client is sent to connect an account, and then calls with it', async () => {
    expect(await agent.tools()).toEqual(['jira__get_issue'])
    const { code, connect_url } = await agent.refusal('jira__get_issue', { key: 'ABC-1' })
    expect(code).toBe('credential_required')
    await connectJira(await world.visit('uma', connect_url.replace(`${world.front.url}/portal/`, '')), 'uma')
    expect(await agent.call('jira__get_issue', { key: 'ABC-1' })).toBe('get_issue ABC-1 as uma')
  })

  await test.step('a kill switch needs no second factor and holds for the next call; lifting it needs one', async () => {
    const onCall = await world.visit('ada', 'admin/servers/jira')
    await act(onCall, 'Disable', 'Disable', { reason: 'A leak' })
    await expect(agent.call('jira__get_issue', { key: 'ABC-2' })).rejects.toThrow('not_found_or_denied')
    expect(tracker.calls).toEqual(['get_issue ABC-1 as uma'])
    await press(onCall, 'Enable')
    await submit(onCall, 'Enable')
    await giveSecondFactor(onCall, 'ada')
    await submit(onCall, 'Enable')
    await expect(onCall.getByRole('dialog')).toHaveCount(0)
    expect(await agent.call('jira__get_issue', { key: 'ABC-3' })).toBe('get_issue ABC-3 as uma')
  })
})

test('a user narrows an address and confirms a destructive call, and no secret or token reaches a browser', async ({ world }) => {
  const { front, provider, accounts, tracker, daemon } = world
  const admin = await withTracker(world)
  await approveAll(admin)
  await api(admin, 'PUT', '/broker/v1/admin/systems/wiki', { credential: 'user-secret' })
  const user = await world.visit('uma')

  await user.getByLabel('Use jira__close_issue').uncheck()
  const agent = await world.agentOf('uma', await user.getByRole('group', { name: 'the address' }).innerText())
  expect(await agent.tools()).toEqual(['jira__delete_issue', 'jira__get_issue'])

  await user.getByRole('link', { name: 'Connections' }).click()
  await connectJira(user, 'uma')
  await press(card(user, 'wiki'), 'Connect')
  await submit(user, 'Save', { secret: 'planted-wiki-token' })
  await expect(card(user, 'wiki').getByText('Connected', { exact: true })).toBeVisible()

  const doomed = { key: 'ABC-\u202e1' }
  await user.goto((await agent.refusal('jira__delete_issue', doomed)).enrol_url)
  await press(user, 'Set up')
  await submit(user, 'Show the key')
  await giveSecondFactor(user, 'uma')
  await submit(user, 'Show the key')
  const seed = await seedOn(user)
  await act(user, 'Enter its code', 'Finish', { secret: codeOf(seed) })

  const { preview_url } = await agent.refusal('jira__delete_issue', doomed)
  await admin.goto(preview_url)
  await expect(admin.getByRole('heading', { name: 'Nothing to confirm' })).toBeVisible()
  await user.goto(preview_url)
  await expect(card(user, 'The call')).toContainText('"key": "ABC-[U+202E]1"')
  expect(tracker.calls).toEqual([])
  await agent.call('jira__delete_issue', { ...doomed, confirmation_code: codeOf(seed, 1) })
  expect(tracker.calls).toEqual([`delete_issue ${doomed.key} as uma`])

  await user.goto((await agent.refusal('jira__delete_issue', { key: 'ABC-2' })).preview_url)
  await press(user, 'Refuse it')
  await expect(user.getByRole('heading', { name: 'The call is refused' })).toBeVisible()

  for (const path of ['/broker/v1/admin/systems', '/broker/v1/admin/systems/jira', jira]) await api(admin, 'GET', path)
  for (const path of ['/broker/v1/me/connections', '/broker/v1/me/authenticator']) await api(user, 'GET', path)
  const held = await Promise.all([admin, user].map(async (page) => [await page.context().storageState(), await page.evaluate(() => ({ ...sessionStorage }))]))
  const seen = [...front.sent, JSON.stringify(held), daemon.output()].join('\n')
  const secrets = [...provider.secrets, ...accounts.secrets, 'planted-wiki-token']
  expect(secrets.length).toBeGreaterThan(40)
  expect(secrets.filter((secret) => seen.includes(secret))).toEqual([])
  expect(front.sent.filter((answer) => answer.includes(seed))).toHaveLength(1)
  expect(await user.evaluate(() => document.cookie)).toBe('')
})
