"""Measures recording. With no argument it prints what a span costs; with a number, it records so many."""

import dataclasses
import json
import statistics
import sys
import time

import mcpd

BURSTS, SPANS = 50, 400
MESSAGES = [
    {"role": "system", "content": "Be brief. " * 60},
    {"role": "user", "content": "Where is it? " * 30},
]
ANSWER = "On its way. " * 20


def burst() -> float:
    """Returns the microseconds that each span took."""
    start = time.perf_counter()
    for _ in range(SPANS):
        with mcpd.model_call("chat", model="gpt-4o", input=MESSAGES) as call:
            call.set(output=ANSWER, usage={"input_tokens": 250, "output_tokens": 60})
    return (time.perf_counter() - start) * 1e6 / SPANS


mcpd.init()
flood = int(sys.argv[1]) if len(sys.argv) > 1 else 0
waits = []
with mcpd.correlate(user_id="ann", session_id="chat-7"):
    for _ in range(flood // SPANS or BURSTS):
        waits.append(burst())
        if not flood:
            mcpd.flush(60)
print(json.dumps({"caller": statistics.median(waits), **dataclasses.asdict(mcpd.stats())}))
mcpd.shutdown(0)
