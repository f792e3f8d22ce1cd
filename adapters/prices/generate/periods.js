// Reduces the source's prices to complete token rates.

/** @import { ConditionalPrice, ModelInfo, ModelPrice } from '@pydantic/genai-prices' */

/**
 * @typedef {object} Period
 * @property {string} [from] RFC 3339
 * @property {number[]} [daily] start and end, in seconds from midnight UTC
 * @property {number[][]} tiers each is the input tokens above which it applies, then the rates for
 *   input, cache read, cache write, output and reasoning, in billionths of a dollar per million tokens
 */

/**
 * @param {ModelPrice} prices
 * @returns {number[][]}
 */
function tiersOf(prices) {
  const { input_mtok: input, output_mtok: output } = prices
  if (input === undefined && output === undefined) return []
  const rates = [
    input,
    prices.cache_read_mtok ?? input,
    prices.cache_write_mtok ?? input,
    output,
    prices.output_reasoning_mtok ?? output,
  ]
  const starts = rates.flatMap((rate) => (typeof rate === 'object' ? rate.tiers.map((tier) => tier.start) : []))
  return [...new Set([0, ...starts])]
    .sort((a, b) => a - b)
    .map((above) => [above, ...rates.map((rate) => Math.round(dollarsAbove(above, rate) * 1e9))])
}

/**
 * @param {number} tokens
 * @param {ModelPrice[string]} rate
 */
function dollarsAbove(tokens, rate) {
  if (typeof rate !== 'object') return rate ?? 0
  const reached = rate.tiers.filter((tier) => tier.start <= tokens).sort((a, b) => a.start - b.start)
  return reached.at(-1)?.price ?? rate.base
}

/** @param {string} time */
function secondsFromMidnight(time) {
  if (!/^\d\d:\d\d:\d\dZ$/.test(time)) throw new Error(`unknown form of time: ${time}`)
  return Date.parse(`1970-01-01T${time}`) / 1000
}

/**
 * @param {ConditionalPrice} conditional
 * @returns {Period}
 */
function periodOf({ constraint, prices }) {
  const tiers = tiersOf(prices)
  switch (constraint?.type) {
    case undefined:
      if (constraint) break
      return { tiers }
    case 'start_date':
      return { from: `${constraint.start_date}T00:00:00Z`, tiers }
    case 'time_of_date':
      return { daily: [constraint.start_time, constraint.end_time].map(secondsFromMidnight), tiers }
  }
  throw new Error(`unknown constraint: ${JSON.stringify(constraint)}`)
}

/**
 * The source writes both "free" and "not known" as no rates, so only a ":free" name counts as free.
 * @param {ModelInfo} model
 * @returns {Period[]} empty for a model with no token rate
 */
export function periodsOf(model) {
  const periods = (Array.isArray(model.prices) ? model.prices : [{ prices: model.prices }]).map(periodOf)
  if (periods.some((period) => period.tiers.length > 0)) return periods
  return model.id.endsWith(':free') ? [{ tiers: [[0, 0, 0, 0, 0, 0]] }] : []
}
