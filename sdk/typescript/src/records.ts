// Logs, scores and feedback. Each hangs on the current span, unless it names a trace.
import { randomUUID } from "node:crypto";
import { context, isSpanContextValid, trace } from "@opentelemetry/api";
import { fieldsOf, idsIn } from "./correlation.js";
import { activeRecorder } from "./recorder.js";
import type { Kind } from "./sender.js";
import { toJSON } from "./values.js";
import { warnUnrecorded } from "./warn.js";

export type Level = "trace" | "debug" | "info" | "warn" | "error" | "fatal";

export interface Feedback {
  value?: number | boolean | string;
  name?: string;
  comment?: string;
  authorId?: string;
  traceId?: string;
}

/** Records a log line. Redaction rules reach `fields`, but not `message`. */
export function log(message: string, fields?: Record<string, unknown>, level: Level = "info"): void {
  record("logs", undefined, { level, message, fields });
}

/** Records a measure of quality. It needs the write scope. */
export function score(name: string, value: number, options: { reason?: string; traceId?: string } = {}): void {
  record("scores", options.traceId, { name, value, reason: options.reason });
}

/** Records what a person thought: a value, a comment or both. It needs the write scope. */
export function feedback({ value, name, comment, authorId, traceId }: Feedback): void {
  record("feedback", traceId, { name, value, author_id: authorId, comment });
}

function record(kind: Kind, traceId: string | undefined, own: object): void {
  const recorder = activeRecorder();
  if (!recorder) return;
  try {
    const current = trace.getSpanContext(context.active());
    const span = traceId === undefined && current && isSpanContextValid(current) ? current : undefined;
    const { serviceName, environment, release } = recorder.settings;
    const json = toJSON({
      id: randomUUID(), // so that a batch that is sent twice is stored once
      timestamp: new Date().toISOString(),
      trace_id: traceId ?? span?.traceId,
      span_id: span?.spanId,
      service_name: serviceName,
      environment,
      release,
      ...fieldsOf(idsIn(context.active())),
      ...own,
    });
    recorder.sender.put({ kind, json });
  } catch (error) {
    warnUnrecorded(error);
  }
}
