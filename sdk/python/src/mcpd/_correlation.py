"""The user, session and other ids that everything within a block carries."""

import contextlib
import typing
from collections.abc import Iterator, Mapping
from typing import TypedDict, Unpack

from opentelemetry import context, trace

# Not baggage, which would carry a user's id to every service that is called.
_KEY = context.create_key("mcpd-correlation")


class Correlation(TypedDict, total=False):
    user_id: str | None
    session_id: str | None
    thread_id: str | None
    resource_id: str | None
    run_id: str | None
    request_id: str | None
    experiment_id: str | None


PROJECT = "mcpd.project"


@contextlib.contextmanager
def correlate(**ids: Unpack[Correlation]) -> Iterator[None]:
    """Give these ids to every span, log and score within, other libraries' spans included."""
    token = context.attach(with_ids(context.get_current(), ids))
    try:
        yield
    finally:
        context.detach(token)


def with_ids(parent: context.Context, ids: Mapping[str, object]) -> context.Context:
    given = {"mcpd." + name: str(value) for name, value in ids.items() if value is not None}
    return context.set_value(_KEY, {**correlation(parent), **given}, parent)


def correlation_fields() -> dict[str, str]:
    """The ids in force, by the names that the API has for them."""
    return {name.removeprefix("mcpd."): value for name, value in correlation().items()}


def correlation(within: context.Context | None = None) -> Mapping[str, str]:
    """The ids in force, as attributes."""
    if (ids := context.get_value(_KEY, within)) is not None:
        return typing.cast(Mapping[str, str], ids)
    return ids_of(trace.get_current_span(within))  # some libraries hand on only the parent span


def give_ids(span: trace.Span, ids: Mapping[str, str]) -> None:
    setattr(span, _KEY, ids)


def ids_of(span: trace.Span) -> Mapping[str, str]:
    return getattr(span, _KEY, {})
