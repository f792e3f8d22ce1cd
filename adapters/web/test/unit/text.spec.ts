import { expect, test } from '@playwright/test'
import { ceilingOf } from '../../src/lib/ceiling'
import { csv } from '../../src/lib/files'
import { duration, instant, money, percent } from '../../src/lib/format'
import { resolvePeriod, stepsOf } from '../../src/lib/period'
import { visible } from '../../src/lib/visible'
import { seeded } from './random'

test('hidden characters are spelled out, and ordinary text is left alone', () => {
  expect(visible('a\u202Eb\u200Bc\u0000\u{E0041}\u3164\uD800\rd')).toBe('a[U+202E]b[U+200B]c[U+0000][U+E0041][U+3164][U+D800][U+000D]d')
  for (const text of ['line\r\nbreak\ttab', 'テント שלום', '👩\u200D🔬 ❤\uFE0F 1\uFE0F\u20E3']) expect(visible(text)).toBe(text)
})

test('no cell of a CSV starts a formula, whichever separator splits it', () => {
  const random = seeded(1)
  const letters = ['=', '+', '-', '@', ';', '\t', '\n', '\r', '"', ' ', 'a']
  const texts = Array.from({ length: 2000 }, () => Array.from({ length: 1 + random(6) }, () => letters[random(letters.length)]).join(''))
  expect(texts.filter((text) => csv([{ text }]).split(/[;\t\r\n]/).some((cell) => /^[ "]*[=+\-@]/.test(cell)))).toEqual([])
  expect(csv([{ number: -1, text: 'a "b"' }])).toBe('\uFEFF"number","text"\r\n-1,"a ""b"""\r\n')
})

test('figures read as people write them', () => {
  expect([0, 0.000001, 0.00042, 0.0134, 1234.5, null].map(money)).toEqual(['$0', '<$0.00001', '$0.00042', '$0.013', '$1,234.50', '–'])
  expect([0.042, 840, 999.9, 34_900, 90_000].map(duration)).toEqual(['0.04 ms', '840 ms', '1 s', '34.9 s', '1.5 min'])
  expect([0, 0.0057, 0.366, NaN].map(percent)).toEqual(['0%', '0.57%', '36.6%', '–'])
  expect([0.9912, 0.9996, 0.999987, 1, 1.5].map(percent)).toEqual(['99.12%', '99.96%', '99.9987%', '100%', '150%'])
  expect(instant('1970-01-01T00:00:01.0025Z')).toBe(1002.5)
})

test('a chart is cut only below values that would flatten it', () => {
  const usual = [9, 10, null, 11, 10, 12, 10, 9]
  expect(ceilingOf([[1, 2, 1], [...usual, 40, 200_000]])).toBe(40)
  for (const series of [[[...usual, 40]], [usual, [200_000, 300_000]], [[0, 0, 0, 0, 5]], [[null]], []]) expect(ceilingOf(series)).toBeUndefined()
})

test("a period's steps cover it, and are few enough to draw", () => {
  const random = seeded(2)
  for (let i = 0; i < 200; i++) {
    const to = 1.7e12 + random(1e9)
    const from = to - 60_000 - 10 ** (3 + random(9)) * (1 + random(9))
    const period = resolvePeriod({ from: new Date(from).toISOString(), to: new Date(to).toISOString() })
    const steps = stepsOf(period)
    expect([steps[0] <= from, steps[steps.length - 1] + period.step >= to, steps.length <= 92, steps[0] % period.step]).toEqual([true, true, true, 0])
  }
})
