"""A span being recorded."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict, Unpack

from opentelemetry import context, trace

from . import _recorder
from ._answers import Stream, reported, token_counts
from ._correlation import ids_of
from ._payloads import CAPTURE
from ._values import Copy, copy_of
from ._warn import warn, warn_unrecorded

_KEY = context.create_key("mcpd-span")
_MODEL_CALLS = ("model_generation", "embedding")


class Fields(TypedDict, total=False):
    """What a span can be given, at its start or later."""

    input: object
    output: object
    model: str
    provider: str
    usage: object
    """`{"input_tokens": 12, "output_tokens": 3}`, or a provider's usage object as it is."""
    cost_usd: float
    metadata: Mapping[str, object]
    """Sent even when payloads are not."""
    tags: Sequence[str]


class Span:
    """No method raises. A span that is not recorded takes all calls and does nothing."""

    __slots__ = (
        "_attributes",
        "_captures",
        "_is_call",
        "_metadata",
        "_otel",
        "_started",
        "_stream",
        "_usage",
    )

    def __init__(self, otel: trace.Span, kind: str = "generic", captures: bool = False) -> None:
        self._otel, self._is_call, self._captures = otel, kind in _MODEL_CALLS, captures
        self._started = time.perf_counter()
        self._attributes: dict[str, Any] = {}
        self._usage: dict[str, Any] = {}
        self._metadata: dict[str, object] = {}
        self._stream: Stream | None = None

    @property
    def trace_id(self) -> str:
        return trace.format_trace_id(self._otel.get_span_context().trace_id)

    @property
    def span_id(self) -> str:
        return trace.format_span_id(self._otel.get_span_context().span_id)

    def set(self, **fields: Unpack[Fields]) -> None:
        """Add fields. Values are copied now, so changing them later does not change the record."""
        self._set(fields)

    def chunk(self, piece: object) -> None:
        """Add a piece of a streamed answer: text, or a provider's chunk. They become the output."""
        if not self._otel.is_recording():
            return
        try:
            if self._stream is None:
                self._stream = Stream()
                if self._is_call:
                    self._attributes["mcpd.time_to_first_token_ms"] = (
                        time.perf_counter() - self._started
                    ) * 1000
            self._note(piece)
            if self._captures:
                self._stream.add(piece)
        except Exception as error:
            warn_unrecorded(error)

    def fail(self, error: BaseException) -> None:
        """Mark the span as failed by an error that was caught. One that escapes does so by itself."""
        try:
            self._otel.set_status(trace.StatusCode.ERROR)
            self._otel.set_status(trace.StatusCode.ERROR, str(error))
            self._otel.record_exception(error)
        except Exception as trouble:
            warn_unrecorded(trouble)

    def _set(self, fields: Mapping[str, Any]) -> None:
        if not self._otel.is_recording():
            return
        for name, value in fields.items():
            try:
                if value is not None:
                    self._set_field(name, value)
            except Exception as error:
                warn_unrecorded(error)

    def _set_field(self, name: str, value: Any) -> None:
        match name:
            case "input" | "output":
                if self._captures:
                    self._attributes["mcpd." + name] = copy_of(value)
                if name == "output":
                    self._note(value)
            case "model" | "provider":
                self._attributes["mcpd." + name] = str(value)
            case "usage":
                self._usage.update(token_counts(value))
            case "cost_usd":
                self._attributes["mcpd.cost_usd"] = float(value)
            case "metadata":
                self._metadata.update(value)
                self._attributes["mcpd.metadata"] = copy_of(self._metadata)
            case "tags":
                self._attributes["mcpd.tags"] = [value] if isinstance(value, str) else list(map(str, value))
            case _:
                warn("a span has no field %r; put it in metadata", name)

    def _note(self, answer: object) -> None:
        if self._is_call and type(answer) is not str:
            counts, model = reported(answer)
            self._usage.update(counts)
            if isinstance(model, str):
                self._attributes.setdefault("mcpd.model", model)

    def _returned(self, value: object) -> None:
        """A function's result is its output, unless it set one or streamed one."""
        if "mcpd.output" not in self._attributes and self._stream is None:
            self._set({"output": value})

    def _context(self) -> context.Context:
        if self is _NONE:
            return context.get_current()
        return context.set_value(_KEY, self, trace.set_span_in_context(self._otel))

    def _end(self, error: BaseException | None = None) -> None:
        if error is not None and not isinstance(error, (GeneratorExit, SystemExit)):
            self.fail(error)
        span_id = self._otel.get_span_context().span_id
        try:
            attributes = self._attributes
            if self._stream and self._captures and "mcpd.output" not in attributes:
                attributes["mcpd.output"] = copy_of(self._stream.whole())
            if self._usage:
                attributes["mcpd.usage"] = Copy(self._usage)
            _recorder.own_attributes[span_id] = attributes
            self._otel.end()
        except Exception as trouble:
            warn_unrecorded(trouble)
        finally:
            _recorder.own_attributes.pop(span_id, None)


_NONE = Span(trace.INVALID_SPAN)


def start_span(kind: str, name: str, capture_payloads: bool | None, fields: Mapping[str, Any]) -> Span:
    if (recorder := _recorder.active) is None:
        return _NONE
    try:
        captures = recorder.captures if capture_payloads is None else capture_payloads is True
        span = Span(recorder.tracer.start_span(str(name)), kind, captures)
    except Exception as error:  # from another processor of the provider
        warn_unrecorded(error)
        return _NONE
    span._attributes.update(ids_of(span._otel))
    span._attributes["mcpd.span.type"] = kind
    if capture_payloads is not None:
        span._attributes[CAPTURE] = captures
    span._set(fields)
    return span


def current_span() -> Span:
    """The innermost span that mcpd began; outside any, one that does nothing."""
    span = context.get_value(_KEY)
    return span if isinstance(span, Span) else _NONE
