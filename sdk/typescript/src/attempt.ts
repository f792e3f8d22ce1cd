// One attempt at a task: its context, its heartbeats and its result.
import { context, defaultTextMapGetter, ROOT_CONTEXT, type Context } from "@opentelemetry/api";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { CORRELATION_ATTRIBUTES, PROJECT, withIds } from "./correlation.js";
import { DaemonError, type Daemon } from "./daemon.js";
import { pause } from "./waiting.js";
import { messageOf, warn } from "./warn.js";

const MAX_ERROR_CHARACTERS = 2000;
const LEAST_PATIENCE_MS = 30_000;

export interface Step {
  runId: string;
  stepId: string;
  /** From 1. */
  attempt: number;
  /** The same for each attempt. Give it to whatever must happen only once. */
  idempotencyKey: string;
  /** The outputs so far, by step id. */
  steps: Record<string, unknown>;
  /** Names the earliest outputs that `steps` had no room for, if any. */
  omittedSteps?: string[] | undefined;
  /** Aborted when no result will be taken: the run was cancelled, or the lease was lost. */
  signal: AbortSignal;
}

/** Its input is the step's JSON, of whatever type it declares. What it returns is the step's output. */
export type Task = (input: never, step: Step) => unknown;

/** Fails the step with no further attempt. */
export class PermanentError extends Error {
  override name = "PermanentError";
}

export interface Lease {
  lease_id: string;
  project: string;
  run_id: string;
  step_id: string;
  task: string;
  attempt: number;
  input: unknown;
  steps: Record<string, unknown>;
  omitted_steps?: string[];
  correlation: Record<string, string>;
  idempotency_key: string;
  traceparent: string;
}

/** Never throws. */
export async function attempt(daemon: Daemon, lease: Lease, leaseMs: number, task: Task): Promise<void> {
  const path = `/v1/api/leases/${lease.lease_id}`;
  const [lost, finished] = [new AbortController(), new AbortController()];
  const report = (verb: string, body: string) =>
    daemon.insist(Math.max(leaseMs, LEAST_PATIENCE_MS), "POST", `${path}/${verb}`, { body });
  const fail = (error: string, retryable: boolean) =>
    report("fail", JSON.stringify({ error: error.slice(0, MAX_ERROR_CHARACTERS), retryable }));
  const complete = async (output: unknown) => {
    try {
      await report("complete", JSON.stringify({ output }));
    } catch (error) {
      if (error instanceof DaemonError && error.status !== 400 && error.status !== 413) throw error;
      await fail(`the output cannot be stored: ${messageOf(error)}`, false);
    }
  };

  const beating = keepAlive(daemon, path, leaseMs, finished.signal, lost);
  const { run_id: runId, step_id: stepId, attempt, idempotency_key: idempotencyKey, steps } = lease;
  const step = { runId, stepId, attempt, idempotencyKey, steps, omittedSteps: lease.omitted_steps, signal: lost.signal };
  try {
    await new Promise((resolve) => resolve(context.with(contextOf(lease), () => task(lease.input as never, step)))).then(
      (output) => (lost.signal.aborted ? undefined : complete(output)),
      (error) => (lost.signal.aborted ? undefined : fail(describe(error), !(error instanceof PermanentError))),
    );
  } catch (error) {
    warn("a task's result was not recorded", messageOf(error));
  }
  finished.abort();
  await beating;
}

async function keepAlive(daemon: Daemon, path: string, leaseMs: number, finished: AbortSignal, lost: AbortController) {
  for (await pause(leaseMs / 3, finished); !finished.aborted; await pause(leaseMs / 3, finished)) {
    try {
      const signal = AbortSignal.any([finished, AbortSignal.timeout(leaseMs)]);
      const state = await daemon.request<{ cancelled: boolean }>("POST", `${path}/heartbeat`, { signal });
      if (state.cancelled) return lost.abort(new Error("the step was cancelled"));
    } catch (error) {
      if (error instanceof DaemonError && [404, 409].includes(error.status)) return lost.abort(error);
    }
  }
}

function contextOf(lease: Lease): Context {
  const given = Object.entries({ ...lease.correlation, run_id: lease.run_id });
  const ids = given.map(([field, id]) => [`mcpd.${field}`, id] as const).filter(([name]) => CORRELATION_ATTRIBUTES.includes(name));
  const parent = new W3CTraceContextPropagator().extract(ROOT_CONTEXT, lease, defaultTextMapGetter);
  return withIds(parent, { ...Object.fromEntries(ids), [PROJECT]: lease.project });
}

function describe(error: unknown): string {
  return error instanceof Error ? `${error.name}: ${messageOf(error)}` : messageOf(error) || "the task threw";
}
