// An agent that searches, calls a model, uses tools and streams its answer. The model is a stand-in.
import { setImmediate as network } from "node:timers/promises";
import * as mcpd from "mcpd";

mcpd.init({ serviceName: "helpdesk", environment: "example" });

const searchPolicies = mcpd.retrieval.wrap(
  (search: { query: string }) => (search.query ? [{ id: "shipping", text: "Parcels take three days." }] : []),
  { name: "search_policies" },
);

const findOrder = mcpd.tool.wrap(
  (wanted: { order: string }) => {
    mcpd.log("order found", { warehouse: wanted.order.startsWith("A") ? "north" : "south" });
    return { eta: "Tuesday" };
  },
  { name: "find_order", capturePayloads: true }, // whole even with MCPD_CAPTURE_PAYLOADS=false
);

function reply(prompt: string) {
  return mcpd.modelCall("reply", { model: "gpt-4o-mini", provider: "openai", input: { prompt } }, async function* (call) {
    yield "It arrives ";
    await network();
    yield "in two days.";
    call.set({ usage: { inputTokens: 180, outputTokens: 6, cachedInputTokens: 64 } });
  });
}

async function helpdesk({ question }: { question: string }): Promise<string> {
  searchPolicies({ query: "delivery times" });
  await mcpd.modelCall("plan", { model: "gpt-4o", provider: "openai" }, async (call) => {
    call.set({ input: [{ role: "user", content: question }] });
    await network();
    call.set({ output: "Look the order up.", usage: { inputTokens: 120, outputTokens: 5 } });
  });
  findOrder({ order: "A-1042" });
  await mcpd
    .tool("track_parcel", { input: { parcel: "P-77" } }, () => Promise.reject(new Error("the carrier did not answer")))
    .catch(() => undefined);
  let answer = "";
  for await (const piece of reply(question)) answer += piece;
  mcpd.score("resolved", 1, { reason: "gave a date" });
  mcpd.feedback({ value: true, name: "thumbs", comment: "Quick!" });
  return answer;
}

const recorded = mcpd.agent.wrap(helpdesk, { tags: ["support"], metadata: { plan: "pro" } });
await mcpd.correlate({ userId: "ann@example.com", sessionId: "chat-7" }, async () => {
  console.log(await recorded({ question: "Where is my jacket?" }));
});
