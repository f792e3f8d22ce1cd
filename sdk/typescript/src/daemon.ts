// Requests to the daemon.
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { context, ROOT_CONTEXT } from "@opentelemetry/api";
import { suppressTracing } from "@opentelemetry/core";
import { backoff, pause } from "./waiting.js";
import { messageOf } from "./warn.js";

const TIMEOUT_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 3_600_000;

export interface Connection {
  /** By default `MCPD_ENDPOINT`, else `http://127.0.0.1:4318`. */
  endpoint?: string;
  /** A key, or `file:PATH`. By default `MCPD_API_KEY`. */
  apiKey?: string;
  /** By default `MCPD_PROJECT`, else the key's or the daemon's. */
  project?: string;
}

/** A request failed. `status` is 0 if there was no answer. */
export class DaemonError extends Error {
  override name = "DaemonError";

  constructor(
    message: string,
    readonly status = 0,
    readonly code = "",
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }

  /** Whether the same request may succeed later. */
  get transient(): boolean {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

interface Request {
  body?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** The request does not keep the process alive. */
  background?: boolean;
}

export class Daemon {
  readonly project?: string;
  readonly #base: string;
  readonly #headers: Record<string, string> = { "content-type": "application/json" };

  constructor(given: Connection) {
    const endpoint = given.endpoint || process.env.MCPD_ENDPOINT || "http://127.0.0.1:4318";
    const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
      throw new TypeError("the endpoint (MCPD_ENDPOINT) must be a URL such as http://127.0.0.1:4318");
    }
    this.#base = url.origin + url.pathname.replace(/\/$/, "");
    this.project = given.project || process.env.MCPD_PROJECT;
    const key = readKey(given.apiKey || process.env.MCPD_API_KEY || "");
    if (key) this.#headers.authorization = `Bearer ${key}`;
  }

  /** The path of a route that works in one project: the one that was set, else `otherwise`. */
  inProject(path: string, otherwise?: string): string {
    const project = this.project || otherwise;
    return project ? `${path}?${new URLSearchParams({ project }).toString()}` : path;
  }

  target(path: string): { url: string; headers: Record<string, string> } {
    return { url: this.#base + path, headers: this.#headers };
  }

  /** Sends JSON and returns the answer's, or throws a DaemonError. */
  async request<T>(method: string, path: string, request: Request = {}): Promise<T> {
    const [response, text] = await this.#exchange(method, path, request).catch((error: unknown) => {
      throw new DaemonError(`no answer from ${this.#base} (is mcpd running there?): ${messageOf(error)}`);
    });
    const status = response.statusCode ?? 0;
    const answer = objectIn(text);
    if (status >= 200 && status < 300 && answer) return answer as T;
    const reason = answer?.error ?? answer?.message ?? "not an answer of mcpd's";
    const retryAfter = millisecondsIn(response.headers["retry-after"] ?? "");
    throw new DaemonError(`${this.#base} answered ${status}: ${reason}`, status, answer?.code, retryAfter);
  }

  /** As `request`, for one that is safe to repeat: it outlasts a busy or restarting daemon for so long. */
  async insist<T>(patienceMs: number, method: string, path: string, request: Request = {}): Promise<T> {
    const until = performance.now() + patienceMs;
    for (let failures = 0; ; failures++) {
      try {
        return await this.request<T>(method, path, request);
      } catch (error) {
        request.signal?.throwIfAborted();
        if (!(error instanceof DaemonError && error.transient)) throw error;
        const wait = error.retryAfterMs || Math.min(backoff(failures), 2000);
        if (performance.now() + wait > until) throw error;
        await pause(wait, request.signal);
      }
    }
  }

  // node:http follows no redirect, which would take the key along, and its sockets can be unreferenced.
  #exchange(method: string, path: string, { body, headers, signal, background }: Request) {
    return context.with(suppressTracing(ROOT_CONTEXT), () => {
      return new Promise<[http.IncomingMessage, string]>((resolve, reject) => {
        const options = { method, headers: { ...this.#headers, ...headers }, signal, timeout: TIMEOUT_MS };
        const request = (this.#base.startsWith("https:") ? https : http).request(this.#base + path, options);
        request.on("response", (response) => {
          const chunks: Buffer[] = [];
          response.on("data", (chunk: Buffer) => chunks.push(chunk));
          response.on("end", () => resolve([response, Buffer.concat(chunks).toString()]));
          response.on("error", reject);
        });
        if (background) request.on("socket", (socket) => socket.unref());
        request.on("timeout", () => request.destroy(new Error("it took too long")));
        request.on("error", reject);
        request.end(body);
      });
    });
  }
}

function objectIn(text: string): { error?: string; message?: string; code?: string } | undefined {
  try {
    const parsed: unknown = JSON.parse(text || "{}");
    return typeof parsed === "object" && parsed ? parsed : undefined;
  } catch {
    return undefined; // such as a proxy's page
  }
}

function readKey(given: string): string {
  let key = given.trim();
  if (key.startsWith("file:")) {
    const first = /\S+/.exec(readFileSync(key.slice("file:".length), "utf8"));
    if (!first) throw new TypeError(`the API key's ${key} is empty`);
    key = first[0];
  }
  if (/[^ -~]/.test(key)) {
    throw new TypeError("the API key (MCPD_API_KEY) has a character that cannot be sent in a header");
  }
  return key;
}

function millisecondsIn(retryAfter: string): number {
  const ms = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - Date.now();
  return ms > 0 ? Math.min(ms, LONGEST_RETRY_AFTER_MS) : 0;
}
