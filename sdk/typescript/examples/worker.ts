import * as mcpd from "mcpd";

mcpd.init({ serviceName: "refunds" });

await mcpd.work({
  check_order({ order }: { order: string }) {
    if (!order.startsWith("A-")) throw new mcpd.PermanentError("no such order");
    return mcpd.tool("find_order", { input: { order } }, () => ({ amount: 40 }));
  },
  send_refund({ amount }: { amount: number }, step) {
    return mcpd.tool("pay", { input: { amount } }, () => ({ paid: amount, reference: step.idempotencyKey }));
  },
});
