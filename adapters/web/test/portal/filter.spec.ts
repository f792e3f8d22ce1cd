import { expect, test } from '@playwright/test'
import { filterFor } from '../../src/portal/user/filter'

const toolsNamed = (names: string[]) => names.map((name) => ({ name, system: name.split('__')[0], risk: 'READ_ONLY' as const, definition: {} }))

test('an address names the tools that are kept, unless that would make it too long', () => {
  const few = toolsNamed(['a__x', 'a__y', 'b__x'])
  expect(filterFor(few, new Set(), false)).toBe('')
  expect(filterFor(few, new Set(), true)).toBe('?access=read')
  expect(filterFor(few, new Set(['b__x']), true)).toBe('?systems=a&access=read')
  expect(filterFor(few, new Set(['a__y']), false)).toBe('?tools=a__x,b__x')
  const many = toolsNamed([...Array.from({ length: 2000 }, (_, n) => `a__tool${n}`), 'b__x'])
  expect(filterFor(many, new Set(['a__tool7', 'b__x']), false)).toBe('?systems=a&exclude=a__tool7')
})
