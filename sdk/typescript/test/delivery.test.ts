import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as mcpd from "mcpd";
import { FakeDaemon } from "./fake-daemon.js";

function record(count: number, input = "x"): void {
  for (let i = 0; i < count; i++) mcpd.tool(`step ${i}`, { input }, () => undefined);
}

async function heapAfter(thousands: number): Promise<number> {
  for (let i = 0; i < thousands; i++) {
    record(1000);
    await sleep(0);
  }
  gc!();
  return process.memoryUsage().heapUsed;
}

test("a million spans take bounded memory while the daemon refuses, hangs and is down", async (t) => {
  const daemon = await FakeDaemon.recording(t, { maxQueueBytes: 1 << 20 });
  daemon.answer = () => ({ status: 429, headers: { "retry-after": "1" } });
  const bound = (await heapAfter(10)) + (8 << 20);
  assert.ok((await heapAfter(330)) < bound);
  assert.ok(daemon.requests.length > 0);
  await new Promise<void>((asked) => (daemon.answer = () => new Promise(() => asked())));
  assert.ok((await heapAfter(330)) < bound);
  daemon.close();
  assert.ok((await heapAfter(330)) < bound);
  const { sent, dropped, queued } = mcpd.stats();
  assert.deepEqual([sent, dropped + queued], [0, 1_000_000]);
  assert.ok(queued > 0 && queued < 5000);
  assert.equal(await mcpd.shutdown(60_000), false);
  assert.deepEqual(mcpd.stats(), { sent: 0, dropped: 1_000_000, queued: 0 });
});

test("a retry waits as long as the daemon asks, and loses nothing", async (t) => {
  const daemon = await FakeDaemon.recording(t);
  const answers = [{ status: 429, headers: { "retry-after": "1" } }, { status: 503 }];
  daemon.answer = () => answers.shift() ?? {};
  record(3);
  assert.ok(await mcpd.flush(60_000));
  assert.ok(daemon.requests[1]!.at - daemon.requests[0]!.at >= 990); // timers count whole milliseconds
  assert.equal(Object.keys(await daemon.spans()).length, 3);
  assert.deepEqual(mcpd.stats(), { sent: 3, dropped: 0, queued: 0 });
});

for (const status of [307, 401]) {
  test(`a ${status} is counted, and neither repeated nor followed`, async (t) => {
    const daemon = await FakeDaemon.recording(t, { apiKey: "secret", project: "a&b" });
    daemon.answer = () => ({ status, headers: { location: `${daemon.url}/elsewhere` } });
    record(2);
    assert.equal(await mcpd.flush(60_000), false);
    assert.deepEqual(
      daemon.requests.map(({ path, headers }) => [path, headers.authorization]),
      [["/v1/traces?project=a%26b", "Bearer secret"]],
    );
    assert.equal(mcpd.stats().dropped, 2);
  });
}

test("a batch that is too large is split", async (t) => {
  const daemon = await FakeDaemon.recording(t);
  daemon.answer = (body) => ({ status: body.length > 5000 ? 413 : 200 });
  record(8, "x".repeat(1000));
  record(1, "x".repeat(6000));
  await mcpd.flush(60_000);
  assert.deepEqual(mcpd.stats(), { sent: 8, dropped: 1, queued: 0 });
});

for (const [ending, status] of Object.entries({ "": 0, "process.exit(3)": 3, "throw new Error()": 1 })) {
  test(`spans are sent at exit by ${ending || "running out of work"}`, async (t) => {
    const daemon = await FakeDaemon.start(t);
    assert.equal(await daemon.run(`mcpd.tool("last", () => 1); ${ending}`), status);
    assert.equal(await daemon.payload("last"), 1);
  });
}

test("a forked process sends its own spans", async (t) => {
  const daemon = await FakeDaemon.start(t);
  const program = `
    import { fork } from "node:child_process";
    mcpd.tool(process.send ? "child" : "parent", () => 1);
    if (!process.send) fork("-", { execArgv: [...process.execArgv, "--"] });`;
  assert.equal(await daemon.run(program), 0);
  assert.deepEqual(Object.keys(await daemon.spans()).sort(), ["child", "parent"]);
  assert.equal(daemon.bodies.length, 2);
});

test("a run gets the user in force although init is never called", async (t) => {
  const daemon = await FakeDaemon.start(t);
  assert.equal(await daemon.run(`await mcpd.correlate({ userId: "ann" }, () => new mcpd.Runs().start("refund"))`, ""), 0);
  assert.match(daemon.bodies.join(), /"correlation":{"user_id":"ann"}/);
});

test("a process ends although the daemon is down", async (t) => {
  const daemon = await FakeDaemon.start(t);
  daemon.close();
  assert.equal(await daemon.run(`mcpd.tool("last", () => 1)`), 0);
});

test("a bad setting is named", () => {
  assert.throws(() => mcpd.init({ endpoint: "127.0.0.1:1" }), /must be a URL/);
  assert.throws(() => mcpd.init({ apiKey: "a\nb" }), /cannot be sent in a header/);
  assert.throws(() => mcpd.init({ capturePayloads: "false" as never }), /true or false/);
});
