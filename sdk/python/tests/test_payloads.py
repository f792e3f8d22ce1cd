import json

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

import mcpd

LANGSMITH = """
    import langsmith, mcpd
    mcpd.init()
    client = langsmith.Client()

    @langsmith.traceable(run_type="llm", client=client, metadata={"ls_model_name": "gpt-4o"})
    def chat(messages):
        usage = {"input_tokens": 12, "output_tokens": 3, "total_tokens": 15}
        message = {"role": "assistant", "content": "PRIVATE answer"}
        return {"choices": [{"message": message}], "usage_metadata": usage}

    with mcpd.correlate(user_id="ann"), mcpd.agent("run"):
        chat([{"role": "user", "content": "PRIVATE question"}])
        client.flush()
"""


@pytest.mark.parametrize("captures", ["true", "false"])
def test_a_real_instrumentation_joins_the_trace_and_obeys_the_switch(daemon, captures):
    only_otel = {f"LANGSMITH_{name}": "true" for name in ("TRACING", "OTEL_ENABLED", "OTEL_ONLY")}
    daemon.run(LANGSMITH, MCPD_CAPTURE_PAYLOADS=captures, LANGSMITH_ENDPOINT=daemon.url, **only_otel)
    run, chat = daemon.spans()["run"], daemon.spans()["chat"]
    assert (chat["parentSpanId"], chat["mcpd.user_id"]) == (run["spanId"], "ann")
    assert (chat["gen_ai.request.model"], chat["gen_ai.usage.input_tokens"]) == ("gpt-4o", "12")
    if captures == "true":
        assert "PRIVATE question" in chat["gen_ai.prompt"]
    else:
        assert "gen_ai.prompt" not in chat
        assert "PRIVATE" not in "".join(daemon.bodies)


@pytest.mark.parametrize("word", ["false", "0", " FALSE ", "nope"])
def test_withheld_payloads_are_nowhere_and_the_rest_arrives(daemon, monkeypatch, word):
    monkeypatch.setenv("MCPD_CAPTURE_PAYLOADS", word)
    mcpd.init()
    with mcpd.model_call("call", input="PRIVATE") as call:
        call.chunk("PRIVATE")
        call.set(output={"text": "PRIVATE", "model": "m", "usage": {"input_tokens": 2, "token": "PRIVATE"}})
        call.fail(ValueError("refused"))
    with mcpd.tool("whole", input="shared", capture_payloads=True), mcpd.tool("within", input="PRIVATE"):
        other = trace.get_tracer("other").start_span("other", attributes={"a.new.name": "PRIVATE"})
        other.add_event("PRIVATE", {"content": "PRIVATE"})
        other.end()
    spans = daemon.spans()
    assert set(spans) == {"call", "whole", "within", "other"}
    assert "PRIVATE" not in "".join(daemon.bodies)
    assert (json.loads(spans["call"]["mcpd.usage"]), spans["call"]["mcpd.model"]) == (
        {"input_tokens": 2},
        "m",
    )
    assert spans["call"]["status"] == {"code": 2, "message": "refused"}
    assert daemon.payload("whole", "input") == "shared"


def test_another_exporter_of_the_provider_gets_no_payload(daemon):
    provider, exporter = TracerProvider(shutdown_on_exit=False), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    mcpd.init(tracer_provider=provider)
    with mcpd.tool("step", input="PRIVATE"):
        pass
    assert daemon.payload("step", "input") == "PRIVATE"
    assert "PRIVATE" not in exporter.get_finished_spans()[0].to_json()
