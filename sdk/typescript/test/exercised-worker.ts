// The worker that test/e2e puts through its paces.
import { once } from "node:events";
import { existsSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as mcpd from "mcpd";

const tasks: Record<string, mcpd.Task> = {
  flaky(_, step) {
    if (step.attempt === 1) throw new Error("not yet");
    return step.attempt;
  },
  hopeless: () => Promise.reject(new mcpd.PermanentError("never")),
  bulky: (_, step) => step.omittedSteps ?? "x".repeat(2_000_000),
  unstorable: () => 1n,
  async endless(folder: string, step) {
    writeFileSync(`${folder}/began`, "");
    await once(step.signal, "abort");
    writeFileSync(`${folder}/cancelled`, "");
  },
  async gated(folder: string) {
    while (!existsSync(`${folder}/open`)) await sleep(10);
    return "through";
  },
  async starter(workflow: { name: string; steps: object[] }) {
    const runs = new mcpd.Runs();
    await runs.define(workflow);
    await runs.start(workflow.name);
  },
};
await mcpd.work(tasks, { leaseMs: 4500 });
