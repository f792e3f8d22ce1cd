import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import * as mcpd from "mcpd";

interface Answer {
  status?: number;
  headers?: Record<string, string>;
  body?: object;
}

interface SentSpan {
  name: string;
  attributes: { key: string; value: Record<string, unknown> }[];
}

/** Keeps what it is sent. `answer` may hold a request up. */
export class FakeDaemon {
  answer: (body: string) => Answer | Promise<Answer> = () => ({});
  url = "";
  readonly requests: { at: number; path?: string; headers: IncomingHttpHeaders }[] = [];
  /** Of the requests that it accepted. */
  readonly bodies: string[] = [];
  readonly #server = createServer((request, response) => {
    this.requests.push({ at: performance.now(), path: request.url, headers: request.headers });
    const respond = async (body: string) => {
      const { status = 200, headers, body: reply = {} } = await this.answer(body);
      if (status === 200) this.bodies.push(body);
      response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(reply));
    };
    text(request).then(respond, () => undefined); // a client that has given up is no fault
  });

  static async start(t: TestContext): Promise<FakeDaemon> {
    const daemon = new FakeDaemon();
    await once(daemon.#server.listen(0, "127.0.0.1"), "listening");
    daemon.url = `http://127.0.0.1:${(daemon.#server.address() as AddressInfo).port}`;
    t.after(async () => {
      await mcpd.shutdown(0);
      daemon.close();
    });
    return daemon;
  }

  /** Starts one, and has this process record to it. */
  static async recording(t: TestContext, settings: mcpd.Settings = {}): Promise<FakeDaemon> {
    const daemon = await FakeDaemon.start(t);
    mcpd.init({ endpoint: daemon.url, ...settings });
    return daemon;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  /** By name, with their attributes as fields. */
  async spans(): Promise<Record<string, Record<string, unknown>>> {
    await mcpd.flush(60_000);
    const requests = this.bodies.map((body) => JSON.parse(body) as { resourceSpans?: { scopeSpans: { spans: SentSpan[] }[] }[] });
    const spans = requests.flatMap((r) => r.resourceSpans ?? []).flatMap((r) => r.scopeSpans.flatMap((s) => s.spans));
    const flat = (span: SentSpan) => Object.fromEntries(span.attributes.map((a) => [a.key, Object.values(a.value)[0]]));
    return Object.fromEntries(spans.map((span) => [span.name, { ...span, ...flat(span) }]));
  }

  async payload(name: string, which = "output"): Promise<unknown> {
    return JSON.parse((await this.spans())[name]?.[`mcpd.${which}`] as string);
  }

  /** Runs a program in a process of its own, which sends here, and gives its exit status. */
  run(program: string, first = "mcpd.init();"): Promise<unknown> {
    const args = ["--input-type=module", "-e", `import * as mcpd from "mcpd"; ${first} ${program}`];
    const options = { env: { MCPD_ENDPOINT: this.url }, timeout: 60_000 };
    return new Promise((resolve) => execFile(process.execPath, args, options, (error) => resolve(error ? error.code : 0)));
  }
}
