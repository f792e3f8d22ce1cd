import assert from "node:assert/strict";
import { test } from "node:test";
import { OpenAIInstrumentation } from "@arizeai/openinference-instrumentation-openai";
import { trace } from "@opentelemetry/api";
import * as mcpd from "mcpd";
import OpenAI from "openai";
import { FakeDaemon } from "./fake-daemon.js";

new OpenAIInstrumentation().manuallyInstrument(OpenAI);

for (const capturePayloads of [true, false]) {
  test(`a real instrumentation joins the trace, with capturePayloads ${capturePayloads}`, async (t) => {
    const model = await FakeDaemon.start(t);
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content: "PRIVATE answer" } }];
    model.answer = () => ({ body: { object: "chat.completion", model: "gpt-4o", choices, usage: { prompt_tokens: 12 } } });
    const daemon = await FakeDaemon.recording(t, { capturePayloads });
    const openai = new OpenAI({ baseURL: model.url, apiKey: "none" });
    const ask = () => openai.chat.completions.create({ model: "gpt-4o", messages: [{ role: "user", content: "PRIVATE question" }] });
    await mcpd.correlate({ userId: "ann" }, () => mcpd.agent("run", async () => void (await ask())));

    const { run, "OpenAI Chat Completions": chat } = await daemon.spans();
    const fields = ["parentSpanId", "mcpd.user_id", "llm.model_name", "llm.token_count.prompt"].map((name) => chat?.[name]);
    assert.deepEqual(fields, [run?.spanId, "ann", "gpt-4o", "12"]);
    for (const text of ["PRIVATE question", "PRIVATE answer", "PRIVATE"]) {
      assert.equal(daemon.bodies.join().includes(text), capturePayloads);
    }
  });
}

for (const word of ["false", "nope"]) {
  test(`with MCPD_CAPTURE_PAYLOADS=${word}, payloads are nowhere and the rest arrives`, async (t) => {
    process.env.MCPD_CAPTURE_PAYLOADS = word;
    t.after(() => delete process.env.MCPD_CAPTURE_PAYLOADS);
    const daemon = await FakeDaemon.recording(t);
    mcpd.modelCall("call", { input: "PRIVATE" }, (call) => {
      call.chunk("PRIVATE");
      call.fail(new Error("refused"));
      return { text: "PRIVATE", model: "m", usage: { input_tokens: 2, token: "PRIVATE" } };
    });
    mcpd.tool("whole", { input: "shared", capturePayloads: true }, () => {
      mcpd.tool("within", () => "PRIVATE");
      const other = trace.getTracer("other").startSpan("other", { attributes: { "a.new.name": "PRIVATE" } });
      other.addEvent("PRIVATE", { content: "PRIVATE" }).end();
    });
    const spans = await daemon.spans();
    assert.deepEqual(Object.keys(spans).sort(), ["call", "other", "whole", "within"]);
    assert.ok(!daemon.bodies.join().includes("PRIVATE"));
    const fields = ["mcpd.usage", "mcpd.model", "status"].map((name) => spans.call?.[name]);
    assert.deepEqual(fields, ['{"input_tokens":2}', "m", { code: 2, message: "refused" }]);
    assert.equal(await daemon.payload("whole", "input"), "shared");
  });
}
