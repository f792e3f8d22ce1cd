// Streamed results, whose span ends when the caller has read them.
import { types } from "node:util";
import { context, type Context } from "@opentelemetry/api";
import type { OpenSpan } from "./span.js";

type AnyIterator = Iterator<unknown, unknown, unknown> | AsyncIterator<unknown, unknown, unknown>;
type Step = IteratorResult<unknown, unknown>;

class Reading {
  lastAt = performance.now();

  constructor(
    readonly span: OpenSpan,
    readonly within: Context,
  ) {}

  took = (step: Step): Step => {
    this.lastAt = performance.now();
    if (step.done) this.span.returned(step.value);
    else this.span.chunk(step.value);
    return step;
  };

  threw = (error: unknown): never => {
    this.span.threw(error);
    throw error;
  };
}

// A stream that is dropped half read would otherwise never end its span.
const dropped = new FinalizationRegistry<Reading>((reading) => reading.span.end(reading.lastAt));

/** Returns a stream that records what is read from it, or undefined if the value is not one. */
export function follow(value: unknown, span: OpenSpan, within: Context): object | undefined {
  if (typeof value !== "object" || value === null || !Object.isExtensible(value)) return undefined;
  if (types.isGeneratorObject(value)) return followIterator(value, new Reading(span, within));
  // A Node stream is as often piped as iterated, and reading it here would take its data.
  if (!(Symbol.asyncIterator in value) || "pipe" in value) return undefined;
  const reading = new Reading(span, within);
  if (value instanceof ReadableStream) return value.locked ? undefined : followWebStream(value, reading);
  // It is changed in place, so that a provider's stream keeps its class and its other methods.
  const iterate = (value as AsyncIterable<unknown>)[Symbol.asyncIterator].bind(value);
  dropped.register(value, reading, reading);
  return define(value, Symbol.asyncIterator, () => {
    dropped.unregister(reading);
    return followIterator(iterate(), reading);
  });
}

function followIterator(iterator: AnyIterator, reading: Reading): AnyIterator {
  dropped.register(iterator, reading);
  for (const name of ["next", "return", "throw"] as const) {
    const method = iterator[name]?.bind(iterator) as ((given?: unknown) => Step | Promise<Step>) | undefined;
    if (!method) continue;
    define(iterator, name, (given?: unknown) => {
      try {
        const step = context.with(reading.within, method, undefined, given);
        return "then" in step ? step.then(reading.took, reading.threw) : reading.took(step);
      } catch (error) {
        return reading.threw(error);
      }
    });
  }
  return iterator;
}

function followWebStream(source: ReadableStream<unknown>, reading: Reading): ReadableStream<unknown> {
  const reader = source.getReader();
  const relay = {
    async pull(controller: ReadableStreamDefaultController<unknown>) {
      const step = await context.with(reading.within, () => reader.read()).catch(reading.threw);
      reading.took(step);
      if (step.done) controller.close();
      else controller.enqueue(step.value);
    },
    cancel(reason: unknown) {
      reading.span.end();
      return reader.cancel(reason);
    },
  };
  const stream = new ReadableStream(relay, { highWaterMark: 0 });
  dropped.register(stream, reading);
  return stream;
}

function define<T extends object>(target: T, name: PropertyKey, value: unknown): T {
  Reflect.defineProperty(target, name, { value, configurable: true, writable: true });
  return target;
}
