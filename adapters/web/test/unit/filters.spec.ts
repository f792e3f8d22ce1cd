import { readFileSync } from 'node:fs'
import { expect, test } from '@playwright/test'
import { traceFilters } from '../../src/pages/traces/filters'

test('the list of traces knows every filter of the API, so that a link to it loses none', () => {
  const { paths, components } = JSON.parse(readFileSync('../../spec/mcpd.spec.json', 'utf8'))
  const taken = paths['/v1/api/traces'].get.parameters.map(({ name, $ref }) => name ?? components.parameters[$ref.split('/').pop()].name)
  const ownControls = ['project', 'limit', 'cursor', 'from', 'to', 'q', 'status', 'sort', 'previews', 'trace_id']
  expect([...traceFilters.map(({ name }) => name), ...ownControls].sort()).toEqual(taken.sort())
})
