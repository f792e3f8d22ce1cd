"""The loop that claims the tasks of durable runs."""

import contextlib
import json
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ._attempt import Attempt, Step
from ._backoff import backoff
from ._daemon import DaemonError
from ._recorder import connect, flush
from ._tasks import as_task
from ._warn import warn

# A claim is never broken off, since the daemon might still give it a task. So it is short, and a stop
# waits for it.
_CLAIM_WAIT_MS = 2000
_MAX_CLAIMED = 100


def work(
    *tasks: Callable[..., object] | Mapping[str, Callable[..., object]],
    queue: str = "default",
    concurrency: int = 4,
    lease_seconds: float = 30,
    stop: threading.Event | None = None,
    endpoint: str | None = None,
    api_key: str | None = None,
    project: str | None = None,
) -> None:
    """Run functions as the tasks of their names until `stop` is set, and then wait for those that have begun.

    Without `stop`, the first SIGINT or SIGTERM stops it. It outlasts a daemon that is down, and raises
    DaemonError if the daemon refuses it.
    """
    named = [given if isinstance(given, Mapping) else {given.__name__: given} for given in tasks]
    by_name = {name: as_task(function) for group in named for name, function in group.items()}
    if not by_name:
        raise ValueError("a worker needs a task")
    if concurrency < 1:
        raise ValueError("concurrency must be 1 or more")
    daemon, pool, failures = connect(endpoint, api_key, project), _Pool(concurrency), 0
    claim = {
        "project": daemon.project,
        "queue": queue,
        "tasks": list(by_name),
        "wait_ms": _CLAIM_WAIT_MS,
        "lease_ms": int(lease_seconds * 1000),
    }
    with contextlib.nullcontext(stop) if stop else _interrupts() as stopped:
        try:
            while (free := pool.wait_for_room()) and not stopped.is_set():
                try:
                    body = json.dumps({**claim, "max": min(free, _MAX_CLAIMED)})
                    leases, failures = daemon.request("POST", "/v1/api/steps/claim", body)["leases"], 0
                except DaemonError as error:
                    if not error.transient and error.status != 500:
                        raise
                    warn("%s; the worker will try again", error)
                    stopped.wait(error.retry_after or backoff(failures))
                    leases, failures = [], failures + 1
                for lease in leases:
                    pool.start(Attempt(daemon, lease, lease_seconds), by_name[lease["task"]])
        except DaemonError:
            pool.join()
            raise
        pool.join()
    flush()


class _Pool:
    """Its threads are daemons, unlike an executor's, so that a second interrupt can end the process."""

    def __init__(self, size: int) -> None:
        self._size = self._free = size
        self._changed = threading.Condition()

    def wait_for_room(self) -> int:
        with self._changed:
            return self._changed.wait_for(lambda: self._free)

    def join(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._free == self._size)

    def start(self, attempt: Attempt, task: Callable[[Any, Step], object]) -> None:
        def run() -> None:
            try:
                attempt.run(task)
            finally:
                self._add(1)

        self._add(-1)
        threading.Thread(target=run, name="mcpd-task", daemon=True).start()

    def _add(self, free: int) -> None:
        with self._changed:
            self._free += free
            self._changed.notify_all()


@contextlib.contextmanager
def _interrupts() -> Iterator[threading.Event]:
    """The first sets the event and puts the earlier handlers back, so that a second has its usual effect."""
    if threading.current_thread() is not threading.main_thread():
        raise ValueError("off the main thread a worker gets no signals, so give it a `stop` event")
    interrupted = threading.Event()

    def restore() -> None:
        for number, handler in earlier.items():
            signal.signal(number, handler)

    def handle(*_: object) -> None:
        restore()
        threading.Thread(target=interrupted.set).start()  # this thread may hold the event's lock

    earlier = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    for number in earlier:
        signal.signal(number, handle)
    try:
        yield interrupted
    finally:
        restore()
