declare global {
  interface JSON {
    rawJSON(text: string): unknown
  }
}

/** A number that a double cannot hold, kept as it was written. */
export class Digits {
  constructor(readonly text: string) {}
  valueOf(): number {
    return Number(this.text)
  }
  toString(): string {
    return this.text
  }
  toJSON(): unknown {
    return JSON.rawJSON(this.text)
  }
}

const longNumbers = /(?:^|[:,[])\s*(-?\d[\d.]{15,}(?:[eE][+-]?\d+)?|-?[\d.]{1,15}[eE][+-]?\d{3,})/g
const isInexact = (source: string) => (source.length > 15 || /[eE][+-]?\d{3}/.test(source)) && String(Number(source)) !== source

export function parseJson(text: string): unknown {
  // A reviver makes parsing several times slower, so it runs only where it has work.
  if (!Array.from(text.matchAll(longNumbers)).some(([, source = '']) => isInexact(source))) return JSON.parse(text)
  return JSON.parse(text, (_: string, value: unknown, context?: { source?: string }) =>
    typeof value === 'number' && context?.source && isInexact(context.source) ? new Digits(context.source) : value,
  )
}

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Digits)

export const isEmpty = (value: unknown): boolean =>
  value == null || value === '' || ((Array.isArray(value) || isObject(value)) && Object.keys(value).length === 0)

/** The document that a string holds, or else the value as it is. */
export function unwrap(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value
  try {
    return parseJson(value)
  } catch {
    return value
  }
}

export const pretty = (value: unknown): string => JSON.stringify(value ?? null, null, 2)

/** A value on one line, with a string as itself. */
export const oneLine = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value ?? null))

/** A document as it was typed, so that the daemon says what is wrong with it. */
export const jsonText = (text: string): Blob => new Blob([text], { type: 'application/json' })

/** What a person typed into a field that takes JSON, and may be left empty. */
export function typedJson(text: string, what: string): unknown {
  try {
    return text.trim() === '' ? undefined : parseJson(text)
  } catch (cause) {
    throw new Error(`${what} is not JSON: ${(cause as Error).message}`)
  }
}
