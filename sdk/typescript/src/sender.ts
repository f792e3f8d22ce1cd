// The bounded queue between callers and the daemon, and the loop that empties it.
import { context, ROOT_CONTEXT } from "@opentelemetry/api";
import { DaemonError } from "./daemon.js";
import { backoff } from "./waiting.js";
import { messageOf, warn } from "./warn.js";

const BATCH_ITEMS = 512;
const BATCH_BYTES = 4 << 20;
const ITEM_BYTES = 128; // about what an item takes beside its text
const LINGER_MS = 500;

export type Kind = "spans" | "logs" | "scores" | "feedback";

export interface Item {
  kind: Kind;
  json: string;
  /** For a span, the JSON that opens its resource and scope. Spans share it. */
  origin?: string;
}

/** Sends items of one kind, and says how many of them were rejected and why. */
export type Deliver = (items: Item[], signal: AbortSignal) => Promise<{ rejected: number; reason: string }>;

/** Counts of spans, logs, scores and feedback together. */
export interface Stats {
  sent: number;
  dropped: number;
  queued: number;
}

export class Sender {
  #queue: Item[] = [];
  #inFlight = new Set<Item>();
  #bytes = 0; // of the queue and of the batch in flight
  #accepted = 0;
  #sent = 0;
  #failed = 0;
  #overflowed = 0;
  #flushUntil = 0;
  #flushes = 0;
  #finishing = false;
  #running = false;
  #abandoned = new AbortController();
  readonly #waiters = new Set<() => void>();

  constructor(
    private readonly deliver: Deliver,
    private readonly maxBytes: number,
  ) {}

  put(item: Item): void {
    if (this.#bytes + sizeOf(item) > this.maxBytes) {
      this.#overflowed++;
      warn("the queue is full, so signals are dropped; mcpd.stats() counts them");
      return;
    }
    this.#queue.push(item);
    this.#accepted++;
    this.#bytes += sizeOf(item);
    if (!this.#running) {
      this.#running = true;
      void context.with(ROOT_CONTEXT, () => this.#run()); // so that it does not keep the caller's span alive
    } else if (this.#isDue()) {
      this.#changed();
    }
  }

  stats(): Stats {
    return { sent: this.#sent, dropped: this.#failed + this.#overflowed, queued: this.#accepted - this.#settled };
  }

  async flush(timeoutMs: number): Promise<boolean> {
    const failed = this.#failed;
    const until = (this.#flushUntil = this.#accepted);
    this.#flushes++;
    this.#changed();
    return (await this.#waitFor(() => this.#settled >= until, timeoutMs, true)) && this.#failed === failed;
  }

  /** A flush that leaves nothing behind, and does not wait for a daemon that is down. */
  async finish(timeoutMs: number): Promise<boolean> {
    this.#finishing = true;
    const delivered = await this.flush(timeoutMs);
    this.#abandon("the daemon did not take them in time");
    this.#finishing = false;
    return delivered;
  }

  /** What the daemon has not answered for, in batches of one kind. */
  unsent(): Item[][] {
    const rest = [...this.#inFlight, ...this.#queue];
    const batches: Item[][] = [];
    while (rest.length > 0) batches.push(...takeBatches(rest));
    return batches;
  }

  get #settled(): number {
    return this.#sent + this.#failed;
  }

  #isDue(): boolean {
    return this.#queue.length >= BATCH_ITEMS || this.#bytes >= BATCH_BYTES || this.#settled < this.#flushUntil;
  }

  async #run(): Promise<void> {
    while (this.#queue.length > 0) {
      await this.#waitFor(() => this.#isDue(), LINGER_MS);
      const batches = takeBatches(this.#queue);
      const { signal } = this.#abandoned;
      this.#inFlight = new Set(batches.flat());
      for (const batch of batches) await this.#send(batch, signal);
    }
    this.#running = false;
  }

  async #send(items: Item[], abandoned: AbortSignal): Promise<void> {
    for (let failures = 0; !abandoned.aborted; failures++) {
      const [flushes, lastTry] = [this.#flushes, this.#finishing];
      try {
        const { rejected, reason } = await this.deliver(items, abandoned);
        return this.#settle(items, Math.min(rejected, items.length), reason, abandoned);
      } catch (error) {
        if (error instanceof DaemonError && error.status === 413 && items.length > 1) {
          await this.#send(items.slice(0, items.length >> 1), abandoned);
          return this.#send(items.slice(items.length >> 1), abandoned);
        }
        if (!(error instanceof DaemonError && error.transient) || abandoned.aborted) {
          return this.#settle(items, items.length, messageOf(error), abandoned);
        }
        if (lastTry && !error.retryAfterMs) return this.#abandon(error.message);
        warn("trying again", error.message);
        // A flush cuts short our own pause, but not the one that the daemon asked for.
        const hurried = () => abandoned.aborted || (!error.retryAfterMs && this.#flushes !== flushes);
        await this.#waitFor(hurried, error.retryAfterMs || backoff(failures));
      }
    }
  }

  #settle(items: Item[], rejected: number, reason: string, abandoned: AbortSignal): void {
    if (abandoned.aborted) return;
    if (rejected > 0) warn("signals were not stored", `${rejected}: ${reason}`);
    this.#sent += items.length - rejected;
    this.#failed += rejected;
    for (const item of items) {
      this.#bytes -= sizeOf(item);
      this.#inFlight.delete(item);
    }
    this.#changed();
  }

  #abandon(reason: string): void {
    const lost = this.#accepted - this.#settled;
    if (lost === 0) return;
    warn("signals were not sent", `${lost}: ${reason}`);
    this.#failed += lost;
    this.#queue = [];
    this.#inFlight.clear();
    this.#bytes = 0;
    this.#abandoned.abort();
    this.#abandoned = new AbortController();
    this.#changed();
  }

  #changed(): void {
    for (const check of this.#waiters) check();
  }

  #waitFor(holds: () => boolean, ms: number, keepAlive = false): Promise<boolean> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.#waiters.delete(check);
        resolve(holds());
      };
      const check = () => holds() && end();
      const timer = setTimeout(end, Math.min(ms, 2 ** 31 - 1));
      if (!keepAlive) timer.unref();
      this.#waiters.add(check);
      check();
    });
  }
}

function sizeOf(item: Item): number {
  return item.json.length + ITEM_BYTES;
}

/** Removes a request's worth of items from the queue, and parts them by kind. */
function takeBatches(queue: Item[]): Item[][] {
  const byKind: Partial<Record<Kind, Item[]>> = {};
  let count = 0;
  let bytes = 0;
  for (const item of queue) {
    (byKind[item.kind] ??= []).push(item);
    bytes += sizeOf(item);
    if (++count >= BATCH_ITEMS || bytes >= BATCH_BYTES) break;
  }
  queue.splice(0, count);
  return Object.values(byKind);
}
