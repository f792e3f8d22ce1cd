// Measures recording. With no argument it prints what a span costs; with a number, what so many take of memory.
import { setImmediate as turn } from "node:timers/promises";
import * as mcpd from "mcpd";

const [BURSTS, SPANS] = [50, 400];
const input = [
  { role: "system", content: "Be brief. ".repeat(60) },
  { role: "user", content: "Where is it? ".repeat(30) },
];
const output = "On its way. ".repeat(20);

/** Returns the microseconds that each span took. */
function burst(): number {
  const start = performance.now();
  for (let i = 0; i < SPANS; i++) {
    mcpd.modelCall("chat", { model: "gpt-4o", input }, (call) => {
      call.set({ output, usage: { inputTokens: 250, outputTokens: 60 } });
    });
  }
  return ((performance.now() - start) * 1000) / SPANS;
}

mcpd.init();
const flood = Number(process.argv[2] ?? 0);
const waits: number[] = [];
await mcpd.correlate({ userId: "ann", sessionId: "chat-7" }, async () => {
  for (let i = 0; i < (flood ? flood / SPANS : BURSTS); i++) {
    waits.push(burst());
    await (flood ? turn() : mcpd.flush(60_000));
  }
});
const caller = waits.sort((a, b) => a - b)[waits.length >> 1];
console.log(JSON.stringify({ caller, ...mcpd.stats() }));
await mcpd.shutdown(0);
