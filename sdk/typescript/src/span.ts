// A span being recorded.
import * as otel from "@opentelemetry/api";
import { Gathered, reported, tokenCounts, type Counts } from "./answers.js";
import { CAPTURE } from "./payloads.js";
import { activeRecorder, ownAttributes } from "./recorder.js";
import { toJSON } from "./values.js";
import { messageOf, warnUnrecorded } from "./warn.js";

const KEY = otel.createContextKey("mcpd-span");

export type SpanType = "agent_run" | "model_generation" | "embedding" | "tool_call" | "retrieval" | "guardrail" | "generic";

export interface Usage {
  /** Includes both cache counts. */
  inputTokens?: number;
  /** Includes reasoning. */
  outputTokens?: number;
  cachedInputTokens?: number;
  cacheWriteInputTokens?: number;
  reasoningTokens?: number;
}

/** What a span can be given, at its start or later. */
export interface Fields {
  input?: unknown;
  output?: unknown;
  model?: string;
  provider?: string;
  /** Counts, or a provider's usage object as it is. */
  usage?: Usage | object | null;
  costUsd?: number;
  /** Sent even when payloads are not. */
  metadata?: Record<string, unknown>;
  tags?: readonly string[];
}

export interface SpanOptions extends Fields {
  /** Overrides the setting of `init` for this span alone. */
  capturePayloads?: boolean;
}

/** No method throws. A span that is not recorded takes all calls and does nothing. */
export interface Span {
  readonly traceId: string;
  readonly spanId: string;
  /** Adds fields. Values are copied now, so changing them later does not change the record. */
  set(fields: Fields): void;
  /** Adds a piece of a streamed answer: text, or a provider's chunk. They become the output. */
  chunk(piece: unknown): void;
  /** Marks the span as failed by an error that was caught. One that escapes does so by itself. */
  fail(error: unknown): void;
}

export class OpenSpan implements Span {
  readonly #attributes: otel.Attributes = {};
  readonly #started = performance.now();
  readonly #isCall: boolean;
  #usage?: Counts;
  #metadata?: Record<string, unknown>;
  #gathered?: Gathered;

  constructor(
    private readonly inner: otel.Span,
    type: SpanType,
    private readonly captures: boolean,
  ) {
    this.#isCall = type === "model_generation" || type === "embedding";
    this.#attributes["mcpd.span.type"] = type;
    this.#attributes[CAPTURE] = captures;
  }

  get traceId(): string {
    return this.inner.spanContext().traceId;
  }

  get spanId(): string {
    return this.inner.spanContext().spanId;
  }

  set(fields: Fields): void {
    this.#record(() => {
      const { input, output, model, provider, usage, costUsd, metadata, tags } = fields;
      const attributes = this.#attributes;
      if (this.captures && input !== undefined) attributes["mcpd.input"] = toJSON(input);
      if (this.captures && output !== undefined) attributes["mcpd.output"] = toJSON(output);
      if (model) attributes["mcpd.model"] = String(model);
      if (provider) attributes["mcpd.provider"] = String(provider);
      if (costUsd !== undefined) attributes["mcpd.cost_usd"] = Number(costUsd);
      if (metadata) attributes["mcpd.metadata"] = toJSON((this.#metadata = { ...this.#metadata, ...metadata }));
      if (tags) attributes["mcpd.tags"] = [tags].flat().map(String);
      this.#note(output);
      if (usage) this.#usage = { ...this.#usage, ...tokenCounts(usage) };
    });
  }

  chunk(piece: unknown): void {
    this.#record(() => {
      if (!this.#gathered && this.#isCall) {
        this.#attributes["mcpd.time_to_first_token_ms"] = performance.now() - this.#started;
      }
      this.#gathered ??= new Gathered();
      this.#note(piece);
      if (this.captures) this.#gathered.add(piece);
    });
  }

  fail(error: unknown): void {
    this.#record(() => {
      this.inner.setStatus({ code: otel.SpanStatusCode.ERROR, message: messageOf(error) });
      if (error instanceof Error) this.inner.recordException({ name: error.name, message: error.message, stack: error.stack });
    });
  }

  context(): otel.Context {
    const active = otel.context.active();
    return this === NONE ? active : otel.trace.setSpan(active, this.inner).setValue(KEY, this);
  }

  /** A function's result is its output, unless it set one or streamed one. */
  returned(value: unknown): void {
    if (!("mcpd.output" in this.#attributes) && !this.#gathered) this.set({ output: value });
    else this.#record(() => this.#note(value));
    this.end();
  }

  threw(error: unknown): void {
    this.fail(error);
    this.end();
  }

  /** `at` is a reading of `performance.now()`. */
  end(at?: number): void {
    this.#record(() => {
      if (this.#gathered && this.captures) this.#attributes["mcpd.output"] ??= this.#gathered.json();
      if (this.#usage) this.#attributes["mcpd.usage"] = JSON.stringify(this.#usage);
      ownAttributes.set(this.inner, this.#attributes);
      this.inner.end(at);
    });
  }

  #note(answer: unknown): void {
    if (!this.#isCall || typeof answer !== "object") return;
    const { counts, model } = reported(answer);
    if (counts) this.#usage = { ...this.#usage, ...counts };
    if (typeof model === "string") this.#attributes["mcpd.model"] ??= model;
  }

  #record(work: () => void): void {
    try {
      if (this.inner.isRecording()) work();
    } catch (error) {
      warnUnrecorded(error);
    }
  }
}

const NONE = new OpenSpan(otel.trace.wrapSpanContext(otel.INVALID_SPAN_CONTEXT), "generic", false);

export function startSpan(type: SpanType, name: string, options: SpanOptions): OpenSpan {
  const recorder = activeRecorder();
  if (!recorder) return NONE;
  try {
    const span = new OpenSpan(recorder.tracer.startSpan(name), type, (options.capturePayloads ?? recorder.captures) === true);
    span.set(options);
    return span;
  } catch (error) {
    warnUnrecorded(error); // from another processor of the provider
    return NONE;
  }
}

/** The innermost span that mcpd began; outside any, one that does nothing. */
export function currentSpan(): Span {
  return (otel.context.active().getValue(KEY) as Span | undefined) ?? NONE;
}
