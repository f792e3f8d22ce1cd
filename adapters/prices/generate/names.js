// Turns the source's match rules into whole names. Its prefix and substring rules would give an
// unknown model a neighbour's rate; the Go code takes off dates and versions instead.
import { calcPrice } from '@pydantic/genai-prices'

/** @import { MatchLogic, ModelInfo, Provider } from '@pydantic/genai-prices' */

const datedEnding = /(?:-|\[-@\])\\d(?:\{8\}\$|\{4\}-\\d\{2\}-\\d\{2\}\$)?$/
const escapedLiteral = /^\^((?:[\w/=-]|\\[.[\]])+)\$?$/
const notSpeech = '^(?!.*-[tT][tT][sS](?:$|-))'

/**
 * @param {string} pattern
 * @returns {string[]}
 */
function namesInRegex(pattern) {
  if (pattern === notSpeech) return [] // narrows a prefix rule, and no prefix rule is kept
  const literal = escapedLiteral.exec(pattern.replace(datedEnding, ''))
  if (!literal) throw new Error(`unknown kind of regex: ${pattern}`)
  return [literal[1].replaceAll('\\', '')]
}

/**
 * @param {MatchLogic} rule
 * @returns {string[]}
 */
function namesInRule(rule) {
  if ('or' in rule) return rule.or.flatMap(namesInRule)
  if ('and' in rule) return rule.and.flatMap(namesInRule)
  if ('equals' in rule) return [rule.equals]
  if ('starts_with' in rule) return [rule.starts_with]
  if ('ends_with' in rule) return [rule.ends_with]
  if ('contains' in rule) return [rule.contains]
  if ('regex' in rule) return namesInRegex(rule.regex)
  throw new Error(`unknown match rule: ${JSON.stringify(rule)}`)
}

/**
 * Senders give a Bedrock model with its vendor ("amazon.nova-pro") and without.
 * @param {string} name
 * @returns {string[]}
 */
function bedrockNames(name) {
  if (name.startsWith('regional.')) return [] // the source's label, not a name that Bedrock has
  if (name.startsWith('claude-')) return [name, `anthropic.${name}`]
  const withoutVendor = /^[a-z]+\.(?![a-z]+\.)([a-z].*)$/.exec(name)
  return withoutVendor ? [name, withoutVendor[1]] : [name]
}

/**
 * Gives each name to the model that the source picks for it, else to the first that mentions it.
 * @param {Provider} provider
 * @returns {Map<ModelInfo, string[]>}
 */
export function namesByModel(provider) {
  /** @type {Map<ModelInfo, string[]>} */
  const byModel = new Map(provider.models.map((model) => [model, []]))
  const taken = new Set()
  for (const model of provider.models) {
    const stems = [model.id, ...namesInRule(model.match)].map((name) => name.toLowerCase().replace(/[-@]$/, ''))
    for (const name of provider.id === 'aws' ? stems.flatMap(bedrockNames) : stems) {
      if (taken.has(name)) continue
      taken.add(name)
      const picked = calcPrice({}, name, { providerId: provider.id })?.model ?? model
      byModel.get(picked)?.push(name) // a fallback provider's model is listed there
    }
  }
  return byModel
}
