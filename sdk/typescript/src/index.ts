// Record LLM agents in mcpd, and work on its durable runs.
export { PermanentError, type Step, type Task } from "./attempt.js";
export { correlate, type Correlation } from "./correlation.js";
export { DaemonError, type Connection } from "./daemon.js";
export { flush, init, shutdown, spanProcessor, stats, type Settings } from "./recorder.js";
export { feedback, log, score, type Feedback, type Level } from "./records.js";
export { RunFailed, Runs, type Run, type StartOptions } from "./runs.js";
export type { Stats } from "./sender.js";
export { currentSpan, type Fields, type Span, type SpanOptions, type Usage } from "./span.js";
export { work, type WorkOptions } from "./worker.js";
export { agent, embedding, guardrail, modelCall, retrieval, span, tool, type Kind, type Recorded } from "./wrap.js";
