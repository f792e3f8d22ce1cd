"""Logs, scores and feedback. Each hangs on the current span, unless it names a trace."""

import datetime
import json
import uuid
from collections.abc import Mapping
from typing import Literal

from opentelemetry import trace

from . import _recorder
from ._correlation import correlation_fields
from ._values import Snapshot
from ._warn import warn_unrecorded

_OVERHEAD_BYTES = 128


def log(
    message: str,
    fields: Mapping[str, object] | None = None,
    *,
    level: Literal["trace", "debug", "info", "warn", "error", "fatal"] = "info",
) -> None:
    """Record a log line. Redaction rules reach `fields`, but not `message`."""
    _record("logs", None, {"level": level, "message": message, "fields": fields})


def score(name: str, value: float, *, reason: str | None = None, trace_id: str | None = None) -> None:
    """Record a measure of quality. It needs the write scope."""
    number = int(value) if isinstance(value, bool) else value
    _record("scores", trace_id, {"name": name, "value": number, "reason": reason})


def feedback(
    value: float | bool | str | None = None,
    *,
    name: str | None = None,
    comment: str | None = None,
    author_id: str | None = None,
    trace_id: str | None = None,
) -> None:
    """Record what a person thought: a value, a comment or both. It needs the write scope."""
    _record("feedback", trace_id, {"name": name, "value": value, "author_id": author_id, "comment": comment})


def _record(kind: str, trace_id: str | None, own: dict[str, object]) -> None:
    if (recorder := _recorder.active) is None:
        return
    try:
        record: dict[str, object] = {
            "id": str(uuid.uuid4()),  # so that a batch that is sent twice is stored once
            "timestamp": datetime.datetime.now(datetime.UTC).isoformat(),
            **recorder.service,
            **correlation_fields(),
        }
        if trace_id is not None:
            record["trace_id"] = str(trace_id)
        elif (current := trace.get_current_span().get_span_context()).is_valid:
            record["trace_id"] = trace.format_trace_id(current.trace_id)
            record["span_id"] = trace.format_span_id(current.span_id)
        record.update({name: Snapshot().of(value) for name, value in own.items() if value is not None})
        text = json.dumps(record)
        recorder.sender.put(kind, text, len(text) + _OVERHEAD_BYTES)
    except Exception as error:
        warn_unrecorded(error)
