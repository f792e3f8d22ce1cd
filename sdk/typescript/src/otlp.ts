// Ended spans as OTLP JSON.
import type { Attributes, HrTime } from "@opentelemetry/api";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-base";
import { withoutPayloads } from "./payloads.js";
import type { Item } from "./sender.js";

export function encodeSpan(span: ReadableSpan, attributes: Attributes, whole: boolean): string {
  const kept = (given?: Attributes) => pairs(whole ? given : withoutPayloads(given));
  const { traceId, spanId } = span.spanContext();
  return JSON.stringify({
    traceId,
    spanId,
    parentSpanId: span.parentSpanContext?.spanId,
    name: span.name,
    kind: span.kind + 1, // OTLP's 0 is "unspecified"
    startTimeUnixNano: nanoseconds(span.startTime),
    endTimeUnixNano: nanoseconds(span.endTime),
    status: span.status,
    attributes: kept(attributes),
    events: span.events
      .filter((event) => whole || event.name === "exception")
      .map((event) => ({ name: event.name, timeUnixNano: nanoseconds(event.time), attributes: kept(event.attributes) })),
    links: span.links.map(({ context, attributes }) => ({
      traceId: context.traceId,
      spanId: context.spanId,
      attributes: kept(attributes),
    })),
  });
}

/** Opens a resource and a scope, up to their list of spans. */
export function encodeOrigin(resource: Attributes, { name, version }: ReadableSpan["instrumentationScope"]): string {
  const scope = JSON.stringify({ name, version });
  return `{"resource":{"attributes":${JSON.stringify(pairs(resource))}},"scopeSpans":[{"scope":${scope},"spans":[`;
}

export function encodeRequest(spans: Item[]): string {
  const byOrigin = new Map<string, string[]>();
  for (const { origin = "", json } of spans) {
    const group = byOrigin.get(origin);
    if (group) group.push(json);
    else byOrigin.set(origin, [json]);
  }
  return `{"resourceSpans":[${[...byOrigin].map(([origin, group]) => `${origin}${group.join()}]}]}`).join()}]}`;
}

function nanoseconds([seconds, nanos]: HrTime): string {
  return `${seconds}${String(Math.trunc(nanos)).padStart(9, "0")}`;
}

function pairs(attributes: Attributes = {}): object[] {
  const list: object[] = [];
  for (const key in attributes) {
    if (attributes[key] !== undefined) list.push({ key, value: anyValue(attributes[key]) });
  }
  return list;
}

function anyValue(value: unknown): object {
  switch (typeof value) {
    case "string":
      return { stringValue: value };
    case "boolean":
      return { boolValue: value };
    case "number":
      if (Number.isSafeInteger(value)) return { intValue: String(value) };
      return { doubleValue: Number.isFinite(value) ? value : String(value) };
    default:
      return Array.isArray(value) ? { arrayValue: { values: value.map(anyValue) } } : {};
  }
}
