"""Settings, and the span processor that joins OpenTelemetry to the queue."""

import atexit
import os
import random
import weakref
from typing import Any

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.trace import ReadableSpan, Span, SpanLimits, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.id_generator import IdGenerator

from ._correlation import correlation, give_ids
from ._daemon import Daemon
from ._otlp import EndedSpan, encode_spans
from ._payloads import CAPTURE
from ._sender import EXIT_SECONDS, Sender, Stats
from ._threads import follow_threads as _follow_threads
from ._warn import warn, warn_unrecorded

# OpenTelemetry's 128 would push the user and the model out of a span that lists a long conversation.
_MAX_ATTRIBUTES = 10_000
_SCOPE = "mcpd"


class Recorder:
    def __init__(
        self, daemon: Daemon, tracer: trace.Tracer, captures: bool, service: dict[str, str], max_bytes: int
    ) -> None:
        self.daemon, self.tracer, self.captures, self.service = daemon, tracer, captures, service
        self.sender = Sender(self._deliver, max_bytes)

    def _deliver(self, kind: str, items: list[Any]) -> tuple[int, str]:
        if kind == "spans":
            service = {_RESOURCE_NAMES[name]: value for name, value in self.service.items()}
            body = encode_spans(items, service, self.captures)
            answer = self.daemon.request("POST", self.daemon.in_project("/v1/traces"), body)
            partial = answer.get("partialSuccess") or {}
            return int(partial.get("rejectedSpans", 0)), partial.get("errorMessage", "")
        body = f'{{"{kind}":[{",".join(items)}]}}'
        answer = self.daemon.request("POST", self.daemon.in_project("/v1/ingest"), body)
        rejected = answer.get("rejected") or [{}]
        return answer.get("rejected_count", 0), rejected[0].get("reason", "")


_RESOURCE_NAMES = {
    "service_name": "service.name",
    "environment": "deployment.environment.name",
    "release": "mcpd.release",
}

active: Recorder | None = None

# The fields of mcpd's spans while they end, by span id. They pass by OpenTelemetry, so that no other
# exporter gets them unredacted.
own_attributes: dict[int, dict[str, Any]] = {}


def init(
    *,
    endpoint: str | None = None,
    api_key: str | None = None,
    project: str | None = None,
    capture_payloads: bool | None = None,
    service_name: str | None = None,
    environment: str | None = None,
    release: str | None = None,
    max_queue_bytes: int = 32 << 20,
    follow_threads: bool = True,
    tracer_provider: TracerProvider | None = None,
) -> None:
    """Start recording. The first four settings default to their MCPD_ variables.

    mcpd joins the global tracer provider, or becomes it if there is none. A bad setting raises
    here, and nothing later does.
    """
    global active
    daemon = Daemon(endpoint, api_key, project)
    if not isinstance(capture_payloads, bool | None):
        raise TypeError("capture_payloads must be True or False")
    if max_queue_bytes <= 0:
        raise ValueError("max_queue_bytes must be above 0")
    captures = _captures_by_default() if capture_payloads is None else capture_payloads
    provider = tracer_provider or _global_provider()
    if provider not in _joined:
        _joined.add(provider)
        provider.add_span_processor(_Processor())
    named = {"service_name": service_name, "environment": environment, "release": release}
    service = {name: value for name, value in named.items() if value}
    shutdown()
    _follow_threads(follow_threads)
    active = Recorder(daemon, provider.get_tracer(_SCOPE), captures, service, max_queue_bytes)


def flush(timeout: float = EXIT_SECONDS) -> bool:
    """Wait for what is queued to be sent, and return whether all of it was stored in time."""
    return active is None or active.sender.flush(timeout)


def shutdown(timeout: float = EXIT_SECONDS) -> bool:
    """Flush and stop recording. This happens by itself at exit."""
    return active is None or active.sender.close(timeout)


def stats() -> Stats:
    """Count what this process has recorded since `init`."""
    return active.sender.stats() if active else Stats()


def connect(endpoint: str | None, api_key: str | None, project: str | None) -> Daemon:
    """A daemon with these settings, else those of `init`, else the environment's."""
    inherited = active.daemon.given if active else (None, None, None)
    return Daemon(endpoint or inherited[0], api_key or inherited[1], project or inherited[2])


def _captures_by_default() -> bool:
    word = os.environ.get("MCPD_CAPTURE_PAYLOADS", "").strip().lower()
    if word not in ("", "true", "1", "false", "0"):
        warn("MCPD_CAPTURE_PAYLOADS is neither true nor false, so payloads are withheld")
    return word in ("", "true", "1")


_joined: weakref.WeakSet[TracerProvider] = weakref.WeakSet()


def _global_provider() -> TracerProvider:
    current = trace.get_tracer_provider()
    if isinstance(current, TracerProvider):
        return current
    limits = SpanLimits(max_span_attributes=_MAX_ATTRIBUTES)
    provider = TracerProvider(id_generator=_Ids(), span_limits=limits, shutdown_on_exit=False)
    trace.set_tracer_provider(provider)
    return provider


class _Processor(SpanProcessor):
    """A provider cannot lose a processor, so this one serves whichever recorder is active."""

    def on_start(self, span: Span, parent_context: Context | None = None) -> None:
        if ids := correlation(parent_context):
            give_ids(span, ids)
            if getattr(span.instrumentation_scope, "name", "") != _SCOPE:  # ours have them among their fields
                span.set_attributes(ids)

    def on_end(self, span: ReadableSpan) -> None:
        if (recorder := active) is None:
            return
        try:
            attributes = own_attributes.get(span.context.span_id, {})
            if others := span.attributes:
                attributes = {**others, **attributes}
            whole = attributes.pop(CAPTURE, recorder.captures) is True
            ended = EndedSpan(span, attributes, whole)
            recorder.sender.put("spans", ended, ended.size)
        except Exception as error:
            warn_unrecorded(error)

    def force_flush(self, timeout_millis: int = 30_000) -> bool:
        return flush(timeout_millis / 1000)


_random = random.Random()


class _Ids(IdGenerator):
    """The default draws on the shared generator, so after `random.seed` two processes make the same ids."""

    def generate_span_id(self) -> int:
        return _random.getrandbits(64) or 1

    def generate_trace_id(self) -> int:
        return _random.getrandbits(128) or 1


def _after_fork() -> None:
    _random.seed()
    if active:
        active.sender.reset()


atexit.register(shutdown)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
