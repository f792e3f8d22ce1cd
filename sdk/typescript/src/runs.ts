// Starting, signalling and awaiting durable runs.
import { randomUUID } from "node:crypto";
import { context } from "@opentelemetry/api";
import { attributesOf, fieldsOf, idsIn, PROJECT, type Correlation } from "./correlation.js";
import type { Connection, Daemon } from "./daemon.js";
import { connect } from "./recorder.js";
import { pause } from "./waiting.js";

const PATIENCE_MS = 10_000;
const LONGEST_POLL_MS = 5000; // each look is a row in the audit log

/** A run, with the API's names. It has the API's other fields too. */
export interface Run {
  id: string;
  status: "running" | "waiting" | "succeeded" | "failed" | "cancelled";
  output: unknown;
  error?: { code: string; message: string; step?: string };
  trace_id: string;
  /** The signals that its steps wait for. */
  waiting_for: string[];
}

export interface StartOptions {
  /** A key that a stored run holds gives that run. */
  idempotencyKey?: string;
  /** Added to the user, session, thread, resource, request and experiment that are in force. */
  correlation?: Correlation;
}

/** An awaited run failed or was cancelled. */
export class RunFailed extends Error {
  override name = "RunFailed";

  constructor(readonly run: Run) {
    super(`run ${run.id} ${run.error ? `failed: ${run.error.message}` : "was cancelled"}`);
  }
}

/** Each method throws a DaemonError if the daemon refuses, or cannot be reached for ten seconds. */
export class Runs {
  readonly #daemon: Daemon;

  constructor(connection: Connection = {}) {
    this.#daemon = connect(connection);
  }

  /** Registers a workflow, and returns its version. An unchanged one keeps its version. */
  async define(workflow: { name: string; steps: object[]; [field: string]: unknown }): Promise<number> {
    return (await this.#post<{ version: number }>(this.#inProject("/v1/api/definitions"), workflow)).version;
  }

  async start(definition: string, input?: unknown, options: StartOptions = {}): Promise<Run> {
    const correlation = fieldsOf({ ...idsIn(context.active()), ...attributesOf(options.correlation ?? {}) });
    delete correlation.project;
    delete correlation.run_id; // the new run has its own
    const body = { definition, input, correlation, idempotency_key: options.idempotencyKey ?? randomUUID() };
    return this.#post(this.#inProject("/v1/api/runs"), body);
  }

  get(id: string): Promise<Run> {
    return this.#daemon.insist(PATIENCE_MS, "GET", pathOf(id));
  }

  async signal(id: string, name: string, payload: unknown = null, options: { idempotencyKey?: string } = {}): Promise<void> {
    const headers = { "idempotency-key": options.idempotencyKey ?? randomUUID() };
    await this.#post(`${pathOf(id)}/signals/${encodeURIComponent(name)}`, payload, headers);
  }

  async cancel(id: string): Promise<void> {
    await this.#post(`${pathOf(id)}/cancel`);
  }

  /** Returns the run's output when it has succeeded. Throws RunFailed, or the reason of the signal. */
  async wait(id: string, { signal }: { signal?: AbortSignal } = {}): Promise<unknown> {
    for (let ms = 50; ; ms = Math.min(ms * 1.5, LONGEST_POLL_MS)) {
      const run = await this.#daemon.insist<Run>(PATIENCE_MS, "GET", pathOf(id), { signal });
      if (run.status === "succeeded") return run.output;
      if (run.status === "failed" || run.status === "cancelled") throw new RunFailed(run);
      await pause(ms, signal);
    }
  }

  /** A task of a worker that serves many projects stays in its own run's. */
  #inProject(path: string): string {
    return this.#daemon.inProject(path, idsIn(context.active())[PROJECT]);
  }

  #post<T>(path: string, body?: unknown, headers?: Record<string, string>): Promise<T> {
    return this.#daemon.insist(PATIENCE_MS, "POST", path, { body: JSON.stringify(body), headers });
  }
}

function pathOf(id: string): string {
  return `/v1/api/runs/${encodeURIComponent(id)}`;
}
