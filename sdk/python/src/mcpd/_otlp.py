"""Ended spans as they wait in the queue, and as OTLP JSON."""

import base64
import json
import math
from collections.abc import Mapping, Sequence
from typing import Any

from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.trace import SpanContext

from ._correlation import PROJECT
from ._payloads import without_payloads
from ._values import Copy, compact

_SPAN_BYTES = 1024  # about what a span's own objects take
_VALUE_BYTES = 64
_encode = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode

Attributes = Mapping[str, Any]


class EndedSpan:
    """A copy of what will be sent. It holds no reference to anything that is withheld."""

    __slots__ = ("attributes", "events", "head", "links", "origin", "size")

    def __init__(self, span: ReadableSpan, attributes: dict[str, Any], whole: bool) -> None:
        self.head = (
            span.name,
            span.context,
            span.parent,
            span.kind,
            span.start_time,
            span.end_time,
            span.status,
        )
        self.origin = (span.resource, span.instrumentation_scope, attributes.pop(PROJECT, ""))
        keep = _copy if whole else without_payloads
        self.attributes = attributes if whole else without_payloads(attributes)
        self.events: list[tuple[str, int, Attributes]] = []
        self.links: list[tuple[SpanContext, Attributes]] = []
        self.size = _SPAN_BYTES + len(span.name) + len(span.status.description or "") + _size(self.attributes)
        for event in span.events:
            if whole or event.name == "exception":
                self.events.append((event.name, event.timestamp, keep(event.attributes)))
                self.size += _size(self.events[-1])
        for link in span.links:
            self.links.append((link.context, keep(link.attributes)))
            self.size += _size(self.links[-1])

    def to_otlp(self) -> dict[str, Any]:
        name, ids, parent, kind, start, end, status = self.head
        return {
            "traceId": f"{ids.trace_id:032x}",
            "spanId": f"{ids.span_id:016x}",
            "parentSpanId": f"{parent.span_id:016x}" if parent else "",
            "name": name,
            "kind": kind.value + 1,  # OTLP's 0 is "unspecified"
            "startTimeUnixNano": str(start),
            "endTimeUnixNano": str(end),
            "status": {"code": status.status_code.value, "message": status.description or ""},
            "attributes": _pairs(self.attributes),
            "events": [
                {"name": name, "timeUnixNano": str(at), "attributes": _pairs(attributes)}
                for name, at, attributes in self.events
            ],
            "links": [
                {
                    "traceId": f"{to.trace_id:032x}",
                    "spanId": f"{to.span_id:016x}",
                    "attributes": _pairs(attributes),
                }
                for to, attributes in self.links
            ],
        }


def encode_spans(spans: Sequence[EndedSpan], service: Attributes, whole: bool) -> str:
    """`service` overrides each resource, which can hold a payload too: the command line."""
    groups: dict[tuple[int, int, str], list[EndedSpan]] = {}
    for span in spans:
        groups.setdefault((id(span.origin[0]), id(span.origin[1]), span.origin[2]), []).append(span)
    resources = []
    for group in groups.values():
        resource, scope, project = group[0].origin
        attributes = {**resource.attributes, **service, **({PROJECT: project} if project else {})}
        named = {"name": scope.name, "version": scope.version or ""} if scope else {}
        resources.append(
            {
                "resource": {"attributes": _pairs(attributes if whole else without_payloads(attributes))},
                "scopeSpans": [{"scope": named, "spans": [span.to_otlp() for span in group]}],
            }
        )
    return _encode({"resourceSpans": resources})


def _copy(attributes: Attributes | None) -> dict[str, Any]:
    return dict(attributes or {})


def _size(value: Any) -> int:
    if isinstance(value, Copy):
        return value.size
    if isinstance(value, dict):
        size = 0
        for name, member in value.items():
            size += _VALUE_BYTES + len(name) + (len(member) if type(member) is str else _size(member))
        return size
    if isinstance(value, (str, bytes)):
        return _VALUE_BYTES + len(value)
    if isinstance(value, (tuple, list)):
        return _VALUE_BYTES + sum(map(_size, value))
    return _VALUE_BYTES


def _pairs(attributes: Attributes) -> list[dict[str, Any]]:
    return [{"key": name, "value": _any_value(value)} for name, value in attributes.items()]


def _any_value(value: Any) -> dict[str, Any]:
    if isinstance(value, str):
        return {"stringValue": value}
    if isinstance(value, Copy):
        return {"stringValue": compact(value.data)}
    if isinstance(value, bool):
        return {"boolValue": value}
    if isinstance(value, int):
        return {"intValue": str(int(value))} if value.bit_length() < 64 else {"stringValue": str(value)}
    if isinstance(value, float):
        return {"doubleValue": value if math.isfinite(value) else json.dumps(value)}
    if isinstance(value, bytes):
        return {"bytesValue": base64.b64encode(value).decode()}
    if isinstance(value, Mapping):
        return {"kvlistValue": {"values": _pairs(value)}}
    if isinstance(value, Sequence):
        return {"arrayValue": {"values": [_any_value(item) for item in value]}}
    return {}
