"""Starting, signalling and awaiting durable runs."""

import json
import math
import time
import uuid
from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypedDict, Unpack, cast
from urllib.parse import quote

from ._correlation import Correlation, correlate, correlation_fields
from ._recorder import connect

_PATIENCE_SECONDS = 10
_LONGEST_POLL_SECONDS = 5  # each look is a row in the audit log


class Run(TypedDict):
    """A run, with the API's names. It has the API's other fields too."""

    id: str
    status: Literal["running", "waiting", "succeeded", "failed", "cancelled"]
    output: Any
    error: NotRequired[dict[str, str]]
    trace_id: str
    waiting_for: list[str]


class RunFailed(Exception):
    """An awaited run failed or was cancelled."""

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.run = run

    def __str__(self) -> str:
        error = self.run.get("error")
        return f"run {self.run['id']} " + (f"failed: {error['message']}" if error else "was cancelled")


class Runs:
    """Each method raises DaemonError if the daemon refuses, or cannot be reached for ten seconds."""

    def __init__(
        self, *, endpoint: str | None = None, api_key: str | None = None, project: str | None = None
    ) -> None:
        self._daemon = connect(endpoint, api_key, project)

    def define(self, workflow: Mapping[str, object]) -> int:
        """Register a workflow, and return its version. An unchanged one keeps its version."""
        return int(self._post(self._in_project("/v1/api/definitions"), dict(workflow))["version"])

    def start(
        self,
        definition: str,
        input: object = None,
        *,
        idempotency_key: str | None = None,
        **ids: Unpack[Correlation],
    ) -> Run:
        """Start a run with the ids in force, and these. A key that a stored run holds gives that run."""
        with correlate(**ids):
            correlation = correlation_fields()
        body = {
            "definition": definition,
            "input": input,
            "idempotency_key": idempotency_key or str(uuid.uuid4()),
            "correlation": {
                name: id for name, id in correlation.items() if name not in ("project", "run_id")
            },
        }
        return cast(Run, self._post(self._in_project("/v1/api/runs"), body))

    def get(self, run_id: str) -> Run:
        return cast(Run, self._daemon.insist(_PATIENCE_SECONDS, "GET", _path_of(run_id)))

    def signal(
        self, run_id: str, name: str, payload: object = None, *, idempotency_key: str | None = None
    ) -> None:
        headers = {"Idempotency-Key": idempotency_key or str(uuid.uuid4())}
        self._post(f"{_path_of(run_id)}/signals/{quote(name, safe='')}", payload, headers)

    def cancel(self, run_id: str) -> None:
        self._daemon.insist(_PATIENCE_SECONDS, "POST", _path_of(run_id) + "/cancel")

    def wait(self, run_id: str, timeout: float = math.inf) -> Any:
        """Return the run's output when it has succeeded. Raises RunFailed or TimeoutError."""
        until, seconds = time.monotonic() + timeout, 0.05
        while (run := self.get(run_id))["status"] != "succeeded":
            if run["status"] in ("failed", "cancelled"):
                raise RunFailed(run)
            if (left := until - time.monotonic()) <= 0:
                raise TimeoutError(f"run {run_id} is still {run['status']}")
            time.sleep(min(seconds, left))
            seconds = min(seconds * 1.5, _LONGEST_POLL_SECONDS)
        return run["output"]

    def _in_project(self, path: str) -> str:
        """A task of a worker that serves many projects stays in its own run's."""
        return self._daemon.in_project(path, correlation_fields().get("project", ""))

    def _post(self, path: str, body: object, headers: Mapping[str, str] | None = None) -> Any:
        return self._daemon.insist(
            _PATIENCE_SECONDS, "POST", path, json.dumps(body, allow_nan=False), headers
        )


def _path_of(run_id: str) -> str:
    return "/v1/api/runs/" + quote(run_id, safe="")
