"""The bounded queue between callers and the daemon, and the thread that empties it."""

import contextvars
import dataclasses
import sys
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from ._backoff import backoff
from ._daemon import DaemonError
from ._warn import warn

_BATCH_ITEMS = 512
_BATCH_BYTES = 4 << 20
_LINGER_SECONDS = 0.5
EXIT_SECONDS = 5.0

# Sends items of one kind, and returns how many of them were rejected and why.
Deliver = Callable[[str, list[Any]], tuple[int, str]]


@dataclasses.dataclass(frozen=True)
class Stats:
    """Counts of spans, logs, scores and feedback together."""

    sent: int = 0
    dropped: int = 0
    queued: int = 0


_Item = tuple[str, Any, int]  # kind, content and size


class Sender:
    def __init__(self, deliver: Deliver, max_bytes: int) -> None:
        self._deliver, self._max_bytes = deliver, max_bytes
        self._closing = False
        self.reset()

    def reset(self) -> None:
        """Start empty. A forked child does so, since its parent sends what was queued."""
        # Reentrant: the garbage collector can end a generator's span on a thread that holds it.
        self._lock = threading.RLock()
        self._changed = threading.Condition(self._lock)
        self._queue: deque[_Item] = deque()
        self._bytes = 0  # of the queue and of the batch in flight
        self._accepted = self._sent = self._failed = self._overflowed = 0
        self._flush_until = self._flushes = 0
        self._started = self._abandoned = False

    def put(self, kind: str, content: Any, size: int) -> None:
        with self._lock:
            if self._bytes + size <= self._max_bytes and not self._closing:
                self._queue.append((kind, content, size))
                self._accepted += 1
                self._bytes += size
                if len(self._queue) in (1, _BATCH_ITEMS) or self._bytes >= _BATCH_BYTES > self._bytes - size:
                    self._changed.notify_all()
                if not self._started:
                    self._start()
                return
            self._overflowed += 1
        if not self._closing:
            warn("the queue is full, so signals are dropped; mcpd.stats() counts them")

    def stats(self) -> Stats:
        with self._lock:
            return Stats(self._sent, self._failed + self._overflowed, self._accepted - self._settled)

    def flush(self, timeout: float) -> bool:
        with self._lock:
            failed = self._failed
            until = self._flush_until = self._accepted
            self._flushes += 1
            self._changed.notify_all()
            return self._changed.wait_for(lambda: self._settled >= until, timeout) and self._failed == failed

    def close(self, timeout: float = EXIT_SECONDS) -> bool:
        with self._lock:
            self._closing = True
            delivered = self.flush(timeout)
            self._abandon("the daemon did not take them in time")
            return delivered

    @property
    def _settled(self) -> int:
        return self._sent + self._failed

    def _start(self) -> None:
        thread = threading.Thread(target=self._run, name="mcpd-sender", daemon=True)
        contextvars.Context().run(thread.start)  # so that it does not keep the caller's span alive
        self._started = True
        multiprocessing = sys.modules.get("multiprocessing")
        if multiprocessing and multiprocessing.parent_process():
            # Its children leave by os._exit, past atexit.
            multiprocessing.util.Finalize(None, self.close, exitpriority=0)

    def _run(self) -> None:
        while batch := self._next_batch():
            while batch:
                kind = next(iter(batch))
                self._send(batch.pop(kind))

    def _next_batch(self) -> dict[str, list[_Item]]:
        with self._lock:
            self._changed.wait_for(lambda: self._queue or self._closing)
            self._changed.wait_for(self._is_due, _LINGER_SECONDS)
            batch: dict[str, list[_Item]] = {}
            count = size = 0
            while self._queue and count < _BATCH_ITEMS and size < _BATCH_BYTES:
                item = self._queue.popleft()
                batch.setdefault(item[0], []).append(item)
                count, size = count + 1, size + item[2]
            return batch

    def _is_due(self) -> bool:
        full = len(self._queue) >= _BATCH_ITEMS or self._bytes >= _BATCH_BYTES
        return full or self._closing or self._settled < self._flush_until

    def _send(self, items: list[_Item]) -> None:
        failures = 0
        while not self._abandoned:
            flushes, last_try = self._flushes, self._closing
            try:
                rejected, reason = self._deliver(items[0][0], [content for _, content, _ in items])
            except DaemonError as error:
                if error.status == 413 and len(items) > 1:
                    self._send(items[: len(items) // 2])
                    self._send(items[len(items) // 2 :])
                    return
                if error.transient:
                    if last_try and not error.retry_after:
                        self._abandon(str(error))
                    else:
                        warn("%s; trying again", error)
                        self._pause(error.retry_after, backoff(failures), flushes)
                        failures += 1
                    continue
                rejected, reason = len(items), str(error)
            except Exception as error:
                rejected, reason = len(items), f"a {type(error).__name__} in sending"
            self._settle(items, min(rejected, len(items)), reason)
            return

    def _pause(self, retry_after: float, seconds: float, flushes: int) -> None:
        """A flush cuts short our own pause, but not the one that the daemon asked for."""
        with self._lock:
            if retry_after:
                self._changed.wait_for(lambda: self._abandoned, retry_after)
            else:
                self._changed.wait_for(lambda: self._flushes != flushes, seconds)

    def _settle(self, items: list[_Item], rejected: int, reason: str) -> None:
        if rejected:
            warn("%d signals were not stored: %s", rejected, reason)
        with self._lock:
            if not self._abandoned:
                self._sent += len(items) - rejected
                self._failed += rejected
                self._bytes -= sum(size for _, _, size in items)
                self._changed.notify_all()

    def _abandon(self, reason: str) -> None:
        with self._lock:
            if lost := self._accepted - self._settled:
                warn("%d signals were not sent: %s", lost, reason)
            self._failed += lost
            self._abandoned = True
            self._queue.clear()
            self._changed.notify_all()
