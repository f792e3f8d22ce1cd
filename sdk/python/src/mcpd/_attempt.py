"""One attempt at a task: its context, its heartbeats and its result."""

import dataclasses
import json
import threading
from collections.abc import Callable
from typing import Any

from opentelemetry import context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from ._correlation import Correlation, with_ids
from ._daemon import Daemon, DaemonError
from ._warn import warn

_MAX_ERROR_CHARACTERS = 2000
_LEAST_PATIENCE_SECONDS = 30


@dataclasses.dataclass(frozen=True)
class Step:
    run_id: str
    step_id: str
    attempt: int
    """From 1."""
    idempotency_key: str
    """The same for each attempt. Give it to whatever must happen only once."""
    steps: dict[str, Any]
    """The outputs so far, by step id."""
    cancelled: threading.Event = dataclasses.field(default_factory=threading.Event)
    """Is set when no result will be taken: the run was cancelled, or the lease was lost."""
    omitted_steps: tuple[str, ...] = ()
    """Names the earliest outputs that `steps` had no room for."""


class PermanentError(Exception):
    """Fails the step with no further attempt."""


class Attempt:
    def __init__(self, daemon: Daemon, lease: dict[str, Any], seconds: float) -> None:
        self._daemon, self._lease, self._seconds = daemon, lease, seconds
        self._path = f"/v1/api/leases/{lease['lease_id']}/"
        names = ("run_id", "step_id", "attempt", "idempotency_key", "steps")
        self._step = Step(
            **{name: lease[name] for name in names},
            omitted_steps=tuple(lease.get("omitted_steps", ())),
        )
        self._finished = threading.Event()

    def run(self, task: Callable[[Any, Step], object]) -> None:
        threading.Thread(target=self._keep_alive, name="mcpd-heartbeat", daemon=True).start()
        token = context.attach(self._context())
        try:
            self._perform(task)
        except DaemonError as error:
            warn("a task's result was not recorded: %s", error)
        finally:
            context.detach(token)
            self._finished.set()

    def _perform(self, task: Callable[[Any, Step], object]) -> None:
        try:
            output = task(self._lease["input"], self._step)
        except BaseException as error:  # on this thread, even sys.exit ends only the task
            self._fail(f"{type(error).__name__}: {error}", retryable=not isinstance(error, PermanentError))
            return
        try:
            self._report("complete", {"output": output})
        except (TypeError, ValueError, RecursionError, DaemonError) as error:
            if isinstance(error, DaemonError) and error.status not in (400, 413):
                raise
            self._fail(f"the output cannot be stored: {error}", retryable=False)

    def _fail(self, error: str, retryable: bool) -> None:
        self._report("fail", {"error": error[:_MAX_ERROR_CHARACTERS], "retryable": retryable})

    def _report(self, verb: str, body: object) -> None:
        if not self._step.cancelled.is_set():
            patience = max(self._seconds, _LEAST_PATIENCE_SECONDS)
            self._daemon.insist(patience, "POST", self._path + verb, json.dumps(body, allow_nan=False))

    def _keep_alive(self) -> None:
        while not self._finished.wait(self._seconds / 3):
            try:
                lost = self._daemon.request("POST", self._path + "heartbeat", timeout=self._seconds)[
                    "cancelled"
                ]
            except DaemonError as error:
                lost = error.status in (404, 409)
            if lost and not self._finished.is_set():
                self._step.cancelled.set()
                return

    def _context(self) -> context.Context:
        lease = self._lease
        ids = {name: lease["correlation"].get(name) for name in Correlation.__annotations__}
        parent = TraceContextTextMapPropagator().extract(lease, context.Context())
        return with_ids(parent, {**ids, "run_id": lease["run_id"], "project": lease["project"]})
