"""Plain and async functions as tasks."""

import asyncio
import concurrent.futures
import contextvars
import functools
import inspect
import threading
from collections.abc import Callable, Coroutine
from typing import Any

from ._attempt import Step

_CANCEL_CHECK_SECONDS = 0.1


def as_task(function: Callable[..., object]) -> Callable[[Any, Step], object]:
    """A function gets the input, and the step if it has a parameter of that name."""
    wants_step = "step" in inspect.signature(function).parameters

    def task(input: Any, step: Step) -> object:
        result = function(input, step=step) if wants_step else function(input)
        return _await(result, step) if inspect.iscoroutine(result) else result

    return task


def _await(coroutine: Coroutine[Any, Any, object], step: Step) -> object:
    with _loop_lock:
        future = asyncio.run_coroutine_threadsafe(_outcome(coroutine), _loop())
    while concurrent.futures.wait([future], _CANCEL_CHECK_SECONDS).not_done:
        if step.cancelled.is_set():
            future.cancel()
            break
    return future.result()


async def _outcome(coroutine: Coroutine[Any, Any, object]) -> object:
    try:
        return await coroutine
    except SystemExit as error:  # it would stop the loop that other tasks share
        raise RuntimeError("the task called sys.exit") from error


_loop_lock = threading.Lock()


@functools.cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for all tasks, since an async client belongs to the loop that first used it."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="mcpd-tasks", daemon=True)
    contextvars.Context().run(thread.start)
    return loop
