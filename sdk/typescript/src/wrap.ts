// Blocks and functions as spans.
import { context } from "@opentelemetry/api";
import { startSpan, type Span, type SpanOptions, type SpanType } from "./span.js";
import { follow } from "./streams.js";
import { warnUnrecorded } from "./warn.js";

/** A result as the caller gets it: the same, except that any thenable becomes a plain promise. */
export type Recorded<T> = T extends PromiseLike<infer Value> ? Promise<Value> : T;

/** Makes spans of one type. What the function returns, resolves to or streams is the output. */
export interface Kind {
  <T>(name: string, body: (span: Span) => T): Recorded<T>;
  <T>(name: string, options: SpanOptions, body: (span: Span) => T): Recorded<T>;
  /** Records each call of the function. Its one argument, or a list of them, is the input. */
  wrap<This, Args extends unknown[], T>(
    fn: (this: This, ...args: Args) => T,
    options?: SpanOptions & { name?: string },
  ): (this: This, ...args: Args) => Recorded<T>;
}

type Body = (span: Span) => unknown;

function record(type: SpanType, name: string, options: SpanOptions, body: Body): unknown {
  const span = startSpan(type, name, options);
  const within = span.context();
  const returned = (value: unknown) => {
    try {
      const stream = follow(value, span, within);
      if (stream) return stream;
    } catch (error) {
      warnUnrecorded(error);
    }
    span.returned(value);
    return value;
  };
  const threw = (error: unknown) => {
    span.threw(error);
    throw error;
  };
  let result: unknown;
  try {
    result = context.with(within, body, undefined, span);
  } catch (error) {
    threw(error);
  }
  if (!isThenable(result)) return returned(result);
  // Some clients send their request only when `then` is called.
  return context.with(within, () => Promise.resolve(result).then(returned, threw));
}

function isThenable(value: unknown): boolean {
  try {
    return typeof (value as PromiseLike<unknown> | undefined)?.then === "function";
  } catch {
    return false;
  }
}

function kind(type: SpanType): Kind {
  const block = (name: string, options: SpanOptions | Body, body?: Body) =>
    typeof options === "function" ? record(type, name, {}, options) : record(type, name, options, body as Body);
  const wrap = (fn: (...args: unknown[]) => unknown, options: SpanOptions & { name?: string } = {}) =>
    function (this: unknown, ...args: unknown[]) {
      const input = args.length > 1 ? args : args[0];
      return record(type, options.name ?? (fn.name || type), { input, ...options }, () => fn.apply(this, args));
    };
  return Object.assign(block, { wrap }) as Kind;
}

export const agent = kind("agent_run");
export const modelCall = kind("model_generation");
export const embedding = kind("embedding");
export const tool = kind("tool_call");
export const retrieval = kind("retrieval");
export const guardrail = kind("guardrail");
export const span = kind("generic");
