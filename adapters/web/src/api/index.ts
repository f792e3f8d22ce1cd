import type { components } from './schema.gen'

export * as api from './operations.gen'
export type Schema<Name extends keyof components['schemas']> = components['schemas'][Name]
export type Span = Schema<'Span'>
export type Trace = Schema<'Trace'>
