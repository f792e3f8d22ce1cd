import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as mcpd from "mcpd";
import { FakeDaemon } from "./fake-daemon.js";

test("any value is recorded as it was", async (t) => {
  const daemon = await FakeDaemon.recording(t);
  const loop: Record<string, unknown> = { name: "loop" };
  loop.self = loop;
  const shared = [1];
  const broken = Object.defineProperty({}, "field", { enumerable: true, get: assert.fail });
  const input = [loop, shared, shared, 7n, NaN, Buffer.from([255]), new Map([[1, new Set("a")]]), new Date(0), broken, sleep, daemon];
  mcpd.tool("step", { input }, () => void shared.push(2));
  assert.deepEqual(await daemon.payload("step", "input"), [
    ...[{ name: "loop", self: "[circular]" }, [1], [1], 7, "NaN", "/w==", { 1: ["a"] }, "1970-01-01T00:00:00.000Z"],
    ...["[unreadable]", "[function]", "[FakeDaemon]"],
  ]);
});

test("huge and deep values are cut to valid JSON", async (t) => {
  const daemon = await FakeDaemon.recording(t);
  let [wide, deep]: unknown[] = [];
  for (let i = 0; i < 50; i++) wide = [wide, wide];
  for (let i = 0; i < 50_000; i++) deep = [deep];
  for (const [name, value] of Object.entries({ long: "x".repeat(9 << 20), wide, deep })) {
    mcpd.tool(name, () => value);
    const text = JSON.stringify(await daemon.payload(name));
    assert.ok(text.includes("[cut]") && text.length < 5 << 20, name);
  }
});

test("a function keeps its result and its exception", async (t) => {
  const daemon = await FakeDaemon.recording(t);
  const error = new RangeError("no");
  await assert.rejects(mcpd.tool("fails", () => Promise.reject(error)), error);
  assert.deepEqual((await daemon.spans()).fails?.status, { code: 2, message: "no" });
  await mcpd.shutdown();
  assert.equal(mcpd.tool.wrap((a: number, b: number) => a / b)(4, 2), 2);
});

test("a stream becomes its text and usage, and one that is left ends", async (t) => {
  const daemon = await FakeDaemon.recording(t);
  const chunks = [...["Hel", "lo"].map((content) => ({ choices: [{ delta: { content } }] })), { usage: { prompt_tokens: 5 } }];
  async function* answer() {
    for (const chunk of chunks) yield await sleep(0, chunk);
  }
  const streams: Record<string, () => AsyncIterable<unknown>> = {
    generator: answer,
    provider: () => ({ [Symbol.asyncIterator]: answer }),
    web: () => ReadableStream.from(answer()),
  };
  for (const [name, open] of Object.entries(streams)) {
    const read = [];
    for await (const chunk of await mcpd.modelCall(name, () => Promise.resolve(open()))) read.push(chunk);
    assert.deepEqual(read, chunks);
    const span = (await daemon.spans())[name];
    assert.deepEqual([span?.["mcpd.output"], span?.["mcpd.usage"]], ['"Hello"', '{"prompt_tokens":5}']);

    for await (const chunk of mcpd.modelCall(`left ${name}`, open)) if (chunk) break;
    assert.equal(await daemon.payload(`left ${name}`), "Hel");
  }
});

test("context follows async calls, and stays apart between users", async (t) => {
  const daemon = await FakeDaemon.recording(t);
  const serve = (userId: string) =>
    mcpd.correlate({ userId }, () => mcpd.agent(userId, () => sleep(1).then(() => mcpd.tool(`for ${userId}`, () => 1))));
  await Promise.all([serve("ann"), serve("bo")]);
  const spans = await daemon.spans();
  for (const user of ["ann", "bo"]) {
    const step = spans[`for ${user}`];
    assert.deepEqual([step?.parentSpanId, step?.["mcpd.user_id"]], [spans[user]?.spanId, user]);
  }
});
