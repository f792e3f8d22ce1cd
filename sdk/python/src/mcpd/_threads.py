"""Makes the current span and correlation follow work into threads, as they follow it into tasks."""

import functools
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from opentelemetry import context

_enabled = False


def follow_threads(enabled: bool) -> None:
    global _enabled
    _enabled = enabled
    if enabled:
        _patch()


def _within(carried: context.Context, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    token = context.attach(carried)
    try:
        return function(*args, **kwargs)
    finally:
        context.detach(token)


@functools.cache
def _patch() -> None:
    start = threading.Thread.start
    submit: Callable[..., Any] = ThreadPoolExecutor.submit

    @functools.wraps(start)
    def start_in_context(thread: threading.Thread) -> None:
        if _enabled and (current := context.get_current()):
            thread.run = functools.partial(_within, current, thread.run)  # type: ignore[method-assign]
        start(thread)

    @functools.wraps(submit)
    def submit_in_context(pool: Any, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if not _enabled or not (current := context.get_current()):
            return submit(pool, function, *args, **kwargs)
        # A thread that the pool starts now will serve other users too, so it begins with no context.
        task = functools.partial(_within, current, function)
        return _within(context.Context(), submit, pool, task, *args, **kwargs)

    threading.Thread.start = start_in_context  # type: ignore[method-assign, assignment]
    ThreadPoolExecutor.submit = submit_in_context  # type: ignore[method-assign]
