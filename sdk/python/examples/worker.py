import mcpd

mcpd.init(service_name="refunds")


def check_order(input: dict[str, str]) -> dict[str, int]:
    if not input["order"].startswith("A-"):
        raise mcpd.PermanentError("no such order")
    with mcpd.tool("find_order", input=input, output={"amount": 40}):
        return {"amount": 40}


def send_refund(input: dict[str, int], step: mcpd.Step) -> dict[str, object]:
    receipt = {"paid": input["amount"], "reference": step.idempotency_key}
    with mcpd.tool("pay", input=input, output=receipt):
        return receipt


mcpd.work(check_order, send_refund)
