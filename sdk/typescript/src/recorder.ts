// Settings, and the span processor that joins OpenTelemetry to the queue.
import { propagation, trace, type Attributes, type Tracer } from "@opentelemetry/api";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { defaultResource, detectResources, envDetector } from "@opentelemetry/resources";
import { BasicTracerProvider, type ReadableSpan, type SpanProcessor } from "@opentelemetry/sdk-trace-base";
import { followAsyncCalls, idsIn, PROJECT } from "./correlation.js";
import { Daemon, type Connection } from "./daemon.js";
import { postAndWait } from "./exit.js";
import { encodeOrigin, encodeRequest, encodeSpan } from "./otlp.js";
import { CAPTURE, withoutPayloads } from "./payloads.js";
import { Sender, type Item, type Stats } from "./sender.js";
import { warn, warnUnrecorded } from "./warn.js";

const EXIT_MS = 5000;
// OpenTelemetry's 128 would leave the usage out of a span that lists a long conversation.
const MAX_ATTRIBUTES = 10_000;
const MAX_ORIGINS = 1000;

export interface Settings extends Connection {
  /** False keeps inputs and outputs in this process. By default `MCPD_CAPTURE_PAYLOADS`, else true. */
  capturePayloads?: boolean;
  serviceName?: string;
  environment?: string;
  release?: string;
  /** By default 32 MiB. What does not fit is dropped and counted. */
  maxQueueBytes?: number;
}

interface Receipt {
  partialSuccess?: { rejectedSpans?: string; errorMessage?: string };
  rejected_count?: number;
  rejected?: { reason: string }[];
}

class Recorder {
  readonly daemon: Daemon;
  readonly sender: Sender;
  readonly captures: boolean;
  readonly tracer: Tracer;
  stopped = false;
  readonly #origins = new WeakMap<object, Map<string, string>>();

  constructor(readonly settings: Settings) {
    const { capturePayloads = capturesByDefault(), maxQueueBytes = 32 << 20 } = settings;
    if (typeof capturePayloads !== "boolean") throw new TypeError("capturePayloads must be true or false");
    if (!(maxQueueBytes > 0)) throw new RangeError("maxQueueBytes must be above 0");
    this.captures = capturePayloads;
    this.daemon = new Daemon(settings);
    this.sender = new Sender((items, signal) => this.#deliver(items, signal), maxQueueBytes);
    this.tracer = globalTracer();
  }

  add(span: ReadableSpan): void {
    const attributes: Attributes = Object.assign({}, span.attributes, ownAttributes.get(span));
    const [captures = this.captures, project] = [attributes[CAPTURE], attributes[PROJECT]];
    attributes[CAPTURE] = attributes[PROJECT] = undefined; // not sent; deleting them would be slow
    const json = encodeSpan(span, attributes, captures === true);
    this.sender.put({ kind: "spans", json, origin: this.#origin(span, project?.toString()) });
  }

  sendBeforeDying(): void {
    const posts = this.sender.unsent().map((items) => {
      const { path, body } = this.#request(items);
      return { ...this.daemon.target(path), body };
    });
    if (posts.length > 0 && !postAndWait(posts, EXIT_MS)) warn("signals could not be sent at exit");
  }

  #origin({ resource, instrumentationScope: scope }: ReadableSpan, project?: string): string {
    let known = this.#origins.get(resource);
    if (!known || known.size >= MAX_ORIGINS) this.#origins.set(resource, (known = new Map<string, string>()));
    const key = `${scope.name}\n${scope.version}\n${project}`;
    let origin = known.get(key);
    if (origin === undefined) {
      // A resource can hold a payload too: the command line.
      const attributes = this.captures ? { ...resource.attributes } : withoutPayloads(resource.attributes);
      const { serviceName, environment, release } = this.settings;
      const named = { "service.name": serviceName, "deployment.environment.name": environment, "mcpd.release": release };
      for (const [name, value] of Object.entries({ ...named, [PROJECT]: project })) if (value) attributes[name] = value;
      origin = encodeOrigin(attributes, scope);
      if (!resource.asyncAttributesPending) known.set(key, origin);
    }
    return origin;
  }

  #request(items: Item[]): { path: string; body: string } {
    const kind = items[0]?.kind;
    if (kind === "spans") return { path: this.daemon.inProject("/v1/traces"), body: encodeRequest(items) };
    return { path: this.daemon.inProject("/v1/ingest"), body: `{"${kind}":[${items.map((item) => item.json).join()}]}` };
  }

  async #deliver(items: Item[], signal: AbortSignal) {
    const { path, body } = this.#request(items);
    const receipt = await this.daemon.request<Receipt>("POST", path, { body, signal, background: true });
    return {
      rejected: Number(receipt.partialSuccess?.rejectedSpans ?? receipt.rejected_count ?? 0),
      reason: receipt.partialSuccess?.errorMessage ?? receipt.rejected?.[0]?.reason ?? "",
    };
  }
}

let latest: Recorder | undefined;

export function activeRecorder(): Recorder | undefined {
  return latest?.stopped ? undefined : latest;
}

/** The fields of mcpd's spans. They pass by OpenTelemetry, so that no other exporter gets them unredacted. */
export const ownAttributes = new WeakMap<object, Attributes>();

/**
 * Starts recording. mcpd becomes the global tracer provider, unless the application has registered
 * its own with `spanProcessor()`. A bad setting throws here, and nothing later does.
 */
export function init(settings: Settings = {}): void {
  const recorder = new Recorder({ ...settings });
  if (!latest) {
    // The process may go on after beforeExit, as on AWS Lambda, so this does not stop recording.
    process.on("beforeExit", () => void (stats().queued > 0 && latest?.sender.finish(EXIT_MS)));
    process.on("exit", () => latest?.sendBeforeDying());
  }
  void shutdown();
  latest = recorder;
}

/** Waits for what is queued to be sent, and says whether all of it was stored in time. */
export async function flush(timeoutMs = EXIT_MS): Promise<boolean> {
  return (await latest?.sender.flush(timeoutMs)) ?? true;
}

/** Flushes and stops recording. */
export async function shutdown(timeoutMs = EXIT_MS): Promise<boolean> {
  if (!latest) return true;
  latest.stopped = true;
  return latest.sender.finish(timeoutMs);
}

/** Counts what this process has recorded since `init`. */
export function stats(): Stats {
  return latest?.sender.stats() ?? { sent: 0, dropped: 0, queued: 0 };
}

/** A daemon with these settings, else those of `init`, else the environment's. */
export function connect({ endpoint, apiKey, project }: Connection): Daemon {
  const inherited = latest?.settings;
  return new Daemon({
    endpoint: endpoint ?? inherited?.endpoint,
    apiKey: apiKey ?? inherited?.apiKey,
    project: project ?? inherited?.project,
  });
}

const processor: SpanProcessor = {
  onStart(span, parent) {
    span.setAttributes(idsIn(parent));
  },
  onEnd(span) {
    try {
      activeRecorder()?.add(span);
    } catch (error) {
      warnUnrecorded(error);
    }
  },
  forceFlush: async () => void (await flush()),
  shutdown: async () => void (await flush()),
};

let handedOut = false;

/** For the `spanProcessors` of the application's own tracer provider, which it registers before `init`. */
export function spanProcessor(): SpanProcessor {
  handedOut = true;
  return processor;
}

let tracer: Tracer | undefined;

function globalTracer(): Tracer {
  if (tracer) return tracer;
  followAsyncCalls();
  const provider = new BasicTracerProvider({
    resource: defaultResource().merge(detectResources({ detectors: [envDetector] })),
    spanLimits: { attributeCountLimit: MAX_ATTRIBUTES },
    spanProcessors: [processor],
  });
  if (trace.setGlobalTracerProvider(provider)) {
    propagation.setGlobalPropagator(new W3CTraceContextPropagator());
  } else if (!handedOut) {
    warn("another tracer provider is registered, so other libraries' spans are not recorded; give it mcpd.spanProcessor()");
    return (tracer = provider.getTracer("mcpd"));
  }
  return (tracer = trace.getTracer("mcpd"));
}

function capturesByDefault(): boolean {
  const word = (process.env.MCPD_CAPTURE_PAYLOADS ?? "").trim().toLowerCase();
  if (["", "true", "1"].includes(word)) return true;
  if (!["false", "0"].includes(word)) warn("MCPD_CAPTURE_PAYLOADS is neither true nor false, so payloads are withheld");
  return false;
}
