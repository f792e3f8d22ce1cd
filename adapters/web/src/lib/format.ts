import type { Schema } from '../api'

type Maybe = number | null | undefined
export const none = '–'

const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 })
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })
const threeDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 })
const twoDigits = new Intl.NumberFormat('en', { maximumSignificantDigits: 2 })
const nines = new Intl.NumberFormat('en', { maximumFractionDigits: 8 })
const cents = new Intl.NumberFormat('en', { minimumFractionDigits: 2, maximumFractionDigits: 2 })

export const count = (n: Maybe): string => (n == null ? none : whole.format(n))
export const compact = (n: Maybe): string => (n == null ? none : short.format(n))
export const decimal = (n: Maybe): string => (n == null ? none : cents.format(n))
export const signed = (n: number, format: (size: number) => string): string => (n < 0 ? '−' : n > 0 ? '+' : '') + format(Math.abs(n))
export const plural = (n: number, one: string, many = `${one}s`): string => `${count(n)} ${n === 1 ? one : many}`
export const tokens = (usage: Schema<'Usage'> | null): number => (usage ? Number(usage.input_tokens) + Number(usage.output_tokens) : 0)
export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1)
export const sentence = (text: string): string => capital(text) + (/[.?!]$/.test(text) ? '' : '.')
export const listed = (items: string[]): string => new Intl.ListFormat('en-GB').format(items)

/** Just short of the whole it is the shortfall that matters, so 99.96% never reads as 100%. */
export function percent(share: Maybe): string {
  if (share == null || !Number.isFinite(share)) return none
  if (share > 0.99 && share < 1) return `${nines.format(100 - Number(twoDigits.format(100 - share * 100)))}%`
  return `${(share < 0.1 ? twoDigits : threeDigits).format(share * 100)}%`
}

export function money(usd: Maybe): string {
  if (usd == null) return none
  if (usd === 0) return '$0'
  return usd < 0.00001 ? '<$0.00001' : `$${usd >= 0.1 ? cents.format(usd) : twoDigits.format(Number(Number(usd).toFixed(5)))}`
}

const units = [[86_400_000, 'd'], [3_600_000, 'h'], [60_000, 'min'], [1000, 's'], [1, 'ms']] as const

export function duration(ms: Maybe): string {
  if (ms == null) return none
  const [size, name] = units.find(([size]) => ms >= size * 0.9995) ?? [1, 'ms']
  return `${threeDigits.format(ms < 1 ? Number(ms.toFixed(2)) : ms / size)} ${name}`
}

const timeOfDay = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const
const day = { month: 'short', day: 'numeric' } as const
const dates = {
  day: new Intl.DateTimeFormat('en', day),
  time: new Intl.DateTimeFormat('en', timeOfDay),
  minute: new Intl.DateTimeFormat('en', { ...day, ...timeOfDay }),
  second: new Intl.DateTimeFormat('en', { ...day, ...timeOfDay, second: '2-digit' }),
  year: new Intl.DateTimeFormat('en', { year: 'numeric', ...day, ...timeOfDay }),
}

/** A moment in the reader's own time zone, with its year if that is not this one. */
export function date(moment: string | number, precision: keyof typeof dates = 'second'): string {
  const at = new Date(moment)
  if (Number.isNaN(at.getTime())) return String(moment)
  return dates[precision === 'second' && at.getFullYear() !== new Date().getFullYear() ? 'year' : precision].format(at)
}

/** Milliseconds since 1970, with the fraction that Date drops. */
export const instant = (moment: string): number => Date.parse(moment) + Number(`0.${/\.\d{3}(\d+)/.exec(moment)?.[1] ?? 0}`)
