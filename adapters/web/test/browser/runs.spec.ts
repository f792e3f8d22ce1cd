import { confirm, expect, expectAccessible, goTo, rowsOf, test } from './fixtures'

const refund = {
  name: 'refund',
  steps: [
    { id: 'approval', kind: 'wait', signal: 'decision' },
    {
      id: 'decide', kind: 'branch',
      cases: [{ when: 'steps.approval.approved', steps: [{ id: 'each', kind: 'map', items: 'input.orders', steps: [{ id: 'pay', kind: 'task', task: 'pay', input: 'item' }] }] }],
      else: [{ id: 'decline', kind: 'task', task: 'decline' }],
    },
  ],
}

test('a workflow is registered, started, signalled, explained when it fails, and resumed', async ({ page, start, refusals }) => {
  refusals.push(400)
  const daemon = await start('--runs')
  const node = (id: string) => page.getByRole('region', { name: 'Steps' }).getByRole('button', { name: new RegExp(`^${id}`) })
  const claim = async () => (await daemon.post('/steps/claim', { wait_ms: 20_000 })).leases[0]
  await page.goto(`${daemon.url}/workflows`)
  await page.getByRole('button', { name: 'New workflow' }).click()
  await page.getByLabel('Definition').fill(JSON.stringify(refund).replace('input.orders', 'input.'))
  await confirm(page, 'Register')
  await expect(page.getByRole('alert')).toContainText('each')
  await page.getByLabel('Definition').fill(JSON.stringify(refund))
  await confirm(page, 'Register')
  await page.getByRole('button', { name: 'Start a run' }).click()
  await page.getByLabel('Input').fill('{"orders": ["A-1", "A-2"]}')
  await confirm(page, 'Start')
  await expect(node('approval')).toContainText('waiting')

  await page.getByRole('button', { name: 'Send a signal' }).click()
  await page.getByLabel('Payload').fill('{"approved": true}')
  await confirm(page, 'Send')
  await expect(node('each')).toContainText('0 of 2')
  await daemon.post(`/leases/${(await claim()).lease_id}/complete`, { output: 'paid' })
  await daemon.post(`/leases/${(await claim()).lease_id}/fail`, { error: 'the card has expired', retryable: false })
  await expect(page.locator('.notice.bad').first()).toContainText(/pay\.1 failed.*the card has expired/)
  await expect(page.getByRole('tabpanel')).toContainText(/A-2.*steps\.approval\.approved/)
  await expect(node('decline')).toHaveClass(/unreached/)
  await expectAccessible(page)
  await page.getByLabel('Item of each').selectOption('.0')
  await node('pay').click()
  await expect(page.getByRole('tabpanel')).toContainText(/A-1.*paid/)

  await page.getByRole('button', { name: 'Retry' }).click()
  await confirm(page, 'Resume')
  await daemon.post(`/leases/${(await claim()).lease_id}/complete`, { output: 'paid' })
  await expect(page.locator('.page-title .badge')).toHaveText('Succeeded')
  await page.getByRole('tab', { name: 'History' }).click()
  await expect(page.getByRole('tabpanel')).toContainText(/Run started.*Signal received.*Run failed.*Run retried.*Run succeeded/)
})

test('a waiting run is found in the list and cancelled', async ({ page, start }) => {
  const daemon = await start('--runs')
  await daemon.post('/definitions', refund)
  const { id } = await daemon.post('/runs', { definition: 'refund', input: { orders: [] } })
  await page.goto(daemon.url)
  await goTo(page, 'Runs')
  await expect(rowsOf(page, 'Runs')).toHaveText([/refund.*Waiting.*For decision/])
  await page.getByRole('link', { name: 'refund' }).click()
  await page.getByRole('button', { name: 'Cancel the run' }).click()
  await page.getByRole('button', { name: 'Cancel it' }).click()
  await expect(page.locator('.page-title .badge')).toHaveText('Cancelled')
  expect((await daemon.get(`/runs/${id}`)).status).toBe('cancelled')
})

test('without --runs, the page says how to switch them on', async ({ page, start }) => {
  await page.goto(`${(await start()).url}/runs`)
  await expect(page.getByRole('main')).toContainText(/Durable runs are off.*--runs/)
})
