import * as mcpd from "mcpd";

const runs = new mcpd.Runs();
await runs.define({
  name: "refund",
  steps: [
    { id: "check", kind: "task", task: "check_order" },
    { id: "approval", kind: "wait", signal: "approved" },
    { id: "pay", kind: "task", task: "send_refund", input: "steps.check" },
  ],
});
const run = await runs.start("refund", { order: "A-1042" }, { correlation: { userId: "ann@example.com" } });
await runs.signal(run.id, "approved", { by: "bo" });
console.log(JSON.stringify(await runs.wait(run.id)));
