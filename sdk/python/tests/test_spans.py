import asyncio
import dataclasses
import datetime
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import mcpd


@dataclasses.dataclass
class Order:
    id: int
    secret: str = dataclasses.field(repr=False)


class Broken(dict):
    def items(self):
        raise RuntimeError


def test_any_value_is_recorded_as_it_was(daemon):
    loop, shared, numbers = {"name": "loop"}, [1], iter([1, 2])
    loop["self"] = loop
    values = [loop, shared, shared, Order(2**70, "s"), float("nan"), b"\xff", {(1,): None}, "\ud800"]
    values += [datetime.date(2026, 1, 2), Broken(), threading.Lock(), numbers]
    with mcpd.tool("step", input=values):
        shared.append(2)
    assert daemon.payload("step", "input") == [
        *({"name": "loop", "self": "[circular]"}, [1], [1], {"id": 2**70}, "NaN", "/w==", {"[1]": None}),
        *("\ud800", "2026-01-02", "[Broken]", "[lock]", "[list_iterator]"),
    ]
    assert list(numbers) == [1, 2]


def test_huge_and_deep_values_are_cut_to_valid_json(daemon):
    wide = deep = ["x"]
    for _ in range(50):
        wide = [wide, wide]
    for _ in range(5000):
        deep = [deep]
    for name, value in {"long": "x" * (9 << 20), "wide": wide, "deep": deep}.items():
        with mcpd.tool(name, input=value):
            pass
        text = json.dumps(daemon.payload(name, "input"))
        assert "[cut]" in text
        assert len(text) < 5 << 20


def test_a_function_keeps_its_result_and_its_exception(daemon):
    @mcpd.tool
    def divide(a, b):
        return a / b

    with pytest.raises(ZeroDivisionError):
        divide(1, b=0)
    assert daemon.payload("divide", "input") == {"a": 1, "b": 0}
    assert daemon.spans()["divide"]["status"]["code"] == 2
    mcpd.shutdown()
    assert divide(4, 2) == 2


def test_a_stream_becomes_its_text_and_usage(daemon):
    chunks = [{"choices": [{"delta": {"content": text}}]} for text in ("Hel", "lo")]
    chunks.append({"choices": [], "model": "m", "usage": {"prompt_tokens": 5}})

    @mcpd.model_call
    async def chat():
        for chunk in chunks:
            yield chunk

    async def read():
        return [chunk async for chunk in chat()]

    assert asyncio.run(read()) == chunks
    span = daemon.spans()["chat"]
    assert (span["mcpd.output"], span["mcpd.usage"]) == ('"Hello"', '{"prompt_tokens":5}')
    assert span["mcpd.time_to_first_token_ms"] > 0


def test_a_stream_that_is_dropped_ends_and_is_no_parent_of_its_reader(daemon):
    @mcpd.model_call
    def chat():
        yield from "abc"

    for _ in chat():
        with mcpd.tool("reader"):
            break
    assert daemon.payload("chat") == "a"
    assert daemon.spans()["chat"]["status"]["code"] == 0
    assert daemon.spans()["reader"]["parentSpanId"] == ""


def test_context_follows_tasks_and_threads_and_does_not_stay_in_a_pool(daemon):
    def step(name):
        with mcpd.tool(name):
            pass

    async def in_task():
        await asyncio.gather(asyncio.to_thread(step, "task"))

    with ThreadPoolExecutor(1) as pool:
        with mcpd.correlate(user_id="ann"), mcpd.agent("run") as run:
            asyncio.run(in_task())
            pool.submit(step, "pool").result()
            thread = threading.Thread(target=step, args=["thread"])
            thread.start()
            thread.join()
        pool.submit(step, "later").result()
    spans = daemon.spans()
    for name in ("task", "pool", "thread"):
        assert (spans[name]["parentSpanId"], spans[name]["mcpd.user_id"]) == (run.span_id, "ann")
    assert (spans["later"]["parentSpanId"], spans["later"].get("mcpd.user_id")) == ("", None)
