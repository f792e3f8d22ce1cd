// The loop that claims the tasks of durable runs.
import { attempt, type Lease, type Task } from "./attempt.js";
import { followAsyncCalls } from "./correlation.js";
import { DaemonError, type Connection } from "./daemon.js";
import { connect, flush } from "./recorder.js";
import { backoff, pause } from "./waiting.js";
import { warn } from "./warn.js";

// A claim is never broken off, since the daemon might still give it a task. So it is short, and a stop waits for it.
const CLAIM_WAIT_MS = 2000;
const MAX_CLAIMED = 100;

export interface WorkOptions extends Connection {
  /** By default `default`. */
  queue?: string;
  /** How many tasks run at once; by default 4. */
  concurrency?: number;
  /** How long a task stays this worker's without a heartbeat; by default 30,000. */
  leaseMs?: number;
  /** Stops the worker. By default, the first SIGINT or SIGTERM does. */
  signal?: AbortSignal;
}

/**
 * Runs the tasks by their names until it is stopped, and then waits for those that have begun.
 * It outlasts a daemon that is down, and throws a DaemonError if the daemon refuses it.
 */
export async function work(tasks: Record<string, Task>, options: WorkOptions = {}): Promise<void> {
  const { queue = "default", concurrency = 4, leaseMs = 30_000 } = options;
  const names = Object.keys(tasks);
  if (names.length === 0) throw new RangeError("a worker needs a task");
  if (!Number.isInteger(concurrency) || concurrency < 1) throw new RangeError("concurrency must be 1 or more");
  const daemon = connect(options);
  followAsyncCalls();
  const interrupts = options.signal ? undefined : listenForInterrupts();
  const stop = options.signal ?? interrupts?.signal;
  const running = new Set<Promise<void>>();
  let freed: (() => void) | undefined;
  let failures = 0;
  try {
    while (!stop?.aborted) {
      if (running.size >= concurrency) {
        await new Promise<void>((resolve) => (freed = resolve));
        continue;
      }
      const max = Math.min(concurrency - running.size, MAX_CLAIMED);
      const body = JSON.stringify({ project: daemon.project, queue, tasks: names, max, wait_ms: CLAIM_WAIT_MS, lease_ms: leaseMs });
      try {
        const { leases } = await daemon.request<{ leases: Lease[] }>("POST", "/v1/api/steps/claim", { body });
        failures = 0;
        for (const lease of leases) {
          const done = attempt(daemon, lease, leaseMs, tasks[lease.task] as Task).finally(() => {
            running.delete(done);
            freed?.();
          });
          running.add(done);
        }
      } catch (error) {
        if (!(error instanceof DaemonError && (error.transient || error.status === 500))) throw error;
        warn("the worker will try again", error.message);
        await pause(error.retryAfterMs || backoff(failures++), stop);
      }
    }
  } finally {
    interrupts?.abort();
    await Promise.all(running);
    await flush();
  }
}

/** Once it is aborted, a second interrupt ends the process at once. */
function listenForInterrupts(): AbortController {
  const interrupted = new AbortController();
  const abort = () => interrupted.abort();
  for (const name of ["SIGINT", "SIGTERM"]) {
    process.on(name, abort);
    interrupted.signal.addEventListener("abort", () => process.off(name, abort));
  }
  return interrupted;
}
