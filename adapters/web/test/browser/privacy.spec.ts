import { exchange, traceId } from './daemon'
import { downloadOf, expect, expectAccessible, goTo, rowsOf, test } from './fixtures'

test('a person is looked up, erased, and found in the audit log', async ({ page, start }) => {
  const daemon = await start()
  const user_id = 'team/ä 7'
  await daemon.ingest({ spans: [exchange(1, 'Mine', 'a', { user_id }), exchange(2, 'Mine too', 'a', { user_id }), exchange(3, 'Theirs', 'a', { user_id: 'other' })] })
  await page.goto(`${daemon.url}/traces`)
  await expect(rowsOf(page, 'Traces')).toHaveCount(3)

  await goTo(page, 'Privacy')
  await page.getByLabel('User id').fill(user_id)
  await page.getByRole('button', { name: 'Look up' }).click()
  await expect(page.getByText('This project holds 2 traces and 2 spans.')).toBeVisible()
  const held = await downloadOf(page.getByRole('button', { name: 'Download their data' }))
  expect(held).toContain('Mine too')
  expect(held).not.toContain('Theirs')

  await page.getByRole('button', { name: 'Erase this person' }).click()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Erase', exact: true }).click()
  expect((await daemon.get('/traces')).items, 'nothing goes unconfirmed').toHaveLength(3)
  await page.getByLabel('Type erase to confirm').fill('erase')
  await page.keyboard.press('Enter')
  await expect(page.getByText('Erased 2 traces and 2 spans.')).toBeVisible()
  expect(JSON.parse(await downloadOf(page.getByRole('button', { name: 'Download the report' })))).toMatchObject({ traces: 2, deleted: 4 })

  await goTo(page, 'Traces')
  await expect(rowsOf(page, 'Traces')).toHaveText([/chat 3/])
  await goTo(page, 'Audit')
  await page.getByRole('button', { name: 'Filters' }).click()
  await page.getByLabel('About the user').fill(user_id)
  await page.getByRole('button', { name: 'Apply' }).click()
  await expect(page).toHaveURL(/user_id=sha256/)
  await expect(rowsOf(page, 'Audit log')).toHaveText([/erase_subject/, /export_subject/, /export_subject/])
  await page.getByRole('button', { name: 'Verify the chain' }).click()
  await expect(page.getByText('The chain is intact')).toBeVisible()
})

test('the audit log is filtered by any target, and a user id shaped like a trace id stays out of the address', async ({ page, start }) => {
  const daemon = await start()
  const user_id = '123e4567-e89b-12d3-a456-426614174000'
  const { id } = await daemon.post('/datasets', { name: 'sums' })
  await daemon.get(`/datasets/${id}/items`)
  await daemon.get(`/subjects/${user_id}?counts_only=true`)
  for (const [label, value, action] of [['Trace or other target', id, /list_dataset_items/], ['About the user', user_id, /export_subject/]]) {
    await page.goto(`${daemon.url}/audit`)
    await page.getByRole('button', { name: 'Filters' }).click()
    await page.getByLabel(label).fill(value)
    await page.getByRole('button', { name: 'Apply' }).click()
    await expect(rowsOf(page, 'Audit log')).toHaveText([action])
  }
  expect(page.url()).not.toContain(user_id)
})

test('an audit row of the gateway gives its reason and its policies', async ({ page, start }) => {
  const daemon = await start()
  await daemon.get('/logs')
  const { items: [row] } = await daemon.get('/audit')
  const refused = { ...row, target: 'jira__close_issue', outcome: 'refused', detail: { reason: 'policy_denied', policies: ['contractors/0'] } }
  await page.route('**/v1/api/audit?*', (route) => route.fulfill({ json: { items: [refused], next_cursor: null } }))
  await page.goto(`${daemon.url}/audit`)
  await page.locator('summary', { hasText: 'policy_denied' }).click()
  await expect(page.getByText('contractors/0')).toBeVisible()
})

test('a document is tried against the rules', async ({ page, start, refusals }) => {
  refusals.push(400)
  const daemon = await start('--retention-days=30')
  await page.goto(`${daemon.url}/privacy`)
  await expect(page.getByRole('region', { name: 'Rules in force' })).toContainText('30 days')
  const trial = page.getByRole('region', { name: 'Try a document' })
  await trial.getByRole('textbox').fill('{"password": "hunter2", "order": 12345678901234567890123}')
  await trial.getByRole('button').click()
  await expect(trial.getByRole('status')).toContainText(/"password": "\[redacted\]".*12345678901234567890123/)
  await trial.getByRole('textbox').fill('{"open')
  await trial.getByRole('button').click()
  await expect(trial.getByRole('alert')).toContainText('JSON')
})

test('the page asks for a read key, then for an admin key, and keeps them for the tab', async ({ page, context, start, refusals }) => {
  refusals.push(401, 403)
  const [ingest, read, admin] = ['ingest', 'read', 'admin'].map((scope) => `${scope}-key-0123456789abcdef`)
  const daemon = await start(`--ingest-key=${ingest}`, `--read-key=${read}`, `--admin-key=${admin}`)
  await daemon.ingest({ spans: [exchange(1, 'A secret plan', 'Noted.')] }, ingest)
  const give = async (title: string, key: string) => {
    await page.getByRole('dialog', { name: title }).getByLabel('API key').fill(key)
    await page.keyboard.press('Enter')
  }
  await page.goto(`${daemon.url}/traces/${traceId(1)}`)
  await give('This needs a read key', 'a-wrong-key')
  await expect(page.getByRole('dialog').getByRole('alert')).toBeVisible()
  await expectAccessible(page)
  await give('This needs a read key', read)
  await expect(page.getByText('A secret plan')).toBeVisible()

  await page.getByRole('link', { name: 'Who read this' }).click()
  await page.getByRole('dialog', { name: 'This needs an admin key' }).getByRole('button', { name: 'Cancel' }).click()
  await expect(page.getByRole('alert')).toContainText('a key with the admin scope')
  await page.getByRole('button', { name: 'Try again' }).click()
  await give('This needs an admin key', admin)
  await page.reload()
  await expect(rowsOf(page, 'Audit log')).toHaveText([/get_trace/])

  const other = await context.newPage()
  await other.goto(daemon.url)
  await expect(other.getByRole('dialog', { name: 'This needs a read key' })).toBeVisible()
})
