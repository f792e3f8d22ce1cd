// Records what the source's own calculator charges, for the Go tests to match.
import { calcPrice } from '@pydantic/genai-prices'

/** @import { Period } from './periods.js' */

const usualInput = 10_007
const second = 1000

/**
 * Moments on both sides of every change of price.
 * @param {Period[]} periods
 * @param {number} published
 */
function momentsAround(periods, published) {
  const starts = periods.flatMap(({ from }) => (from ? [Date.parse(from)] : []))
  const days = [published, ...starts.map((start) => start - 86_400 * second)]
  const clocks = periods.flatMap(({ daily }) => daily ?? [])
  const changes = [...starts, ...days.flatMap((day) => clocks.map((clock) => day + clock * second))]
  return [...new Set([published, ...changes.flatMap((change) => [change - second, change])])]
}

/**
 * Input sizes on both sides of every tier.
 * @param {Period[]} periods
 */
function inputsAround(periods) {
  const edges = periods.flatMap(({ tiers }) => tiers.slice(1).map(([above]) => above))
  return [...new Set([usualInput, ...edges.flatMap((edge) => [edge, edge + 1])])]
}

/**
 * @param {string} providerId
 * @param {string} name
 * @param {number} moment
 * @param {number} input
 * @returns {string[]} one row, or none if the source does not know the name
 */
function row(providerId, name, moment, input) {
  const options = { providerId, timestamp: new Date(moment) }
  const usage = {
    input_tokens: input,
    cache_read_tokens: 3001,
    cache_write_tokens: 1009,
    output_tokens: 2003,
    output_reasoning_tokens: 503,
  }
  const charged = calcPrice(usage, name, options)
  if (!charged) return []
  const requestFee = calcPrice({}, name, options)?.total_price ?? 0 // mcpd prices only tokens
  const billionths = Math.round((charged.total_price - requestFee) * 1e9)
  return [[providerId, name, moment / second, input, billionths].join('\t')]
}

/**
 * Rows of provider, model, Unix time, input tokens and cost: one for every name, and for a model's
 * first name one at every edge of its prices.
 * @param {string} providerId
 * @param {{ names: string[], periods: Period[] }} model
 * @param {number} published midnight of the source's release day, in milliseconds
 */
export function goldenRows(providerId, { names, periods }, published) {
  if (periods.length === 0) return []
  const [first, ...others] = names.filter((name) => calcPrice({}, name, { providerId }))
  if (first === undefined) return []
  return [
    ...momentsAround(periods, published).flatMap((moment) =>
      inputsAround(periods).flatMap((input) => row(providerId, first, moment, input)),
    ),
    ...others.flatMap((name) => row(providerId, name, published, usualInput)),
  ]
}
