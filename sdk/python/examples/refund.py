import json

import mcpd

runs = mcpd.Runs()
steps = [
    {"id": "check", "kind": "task", "task": "check_order"},
    {"id": "approval", "kind": "wait", "signal": "approved"},
    {"id": "pay", "kind": "task", "task": "send_refund", "input": "steps.check"},
]
runs.define({"name": "refund", "steps": steps})
run = runs.start("refund", {"order": "A-1042"}, user_id="ann@example.com")
runs.signal(run["id"], "approved", {"by": "bo"})
print(json.dumps(runs.wait(run["id"])))
