"""Requests to the daemon."""

import http.client
import json
import os
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from ._backoff import backoff

_LONGEST_RETRY_AFTER = 3600.0


class DaemonError(Exception):
    """A request failed. `status` is 0 if there was no answer."""

    def __init__(self, message: str, status: int = 0, code: str = "", retry_after: float = 0) -> None:
        super().__init__(message)
        self.status, self.code, self.retry_after = status, code, retry_after

    @property
    def transient(self) -> bool:
        """Whether the same request may succeed later."""
        return self.status in (0, 429, 502, 503, 504)


class Daemon:
    """An address, a key and a project. What is not given comes from the environment."""

    def __init__(
        self, endpoint: str | None = None, api_key: str | None = None, project: str | None = None
    ) -> None:
        self.given = (endpoint, api_key, project)
        url = urlsplit(endpoint or os.environ.get("MCPD_ENDPOINT") or "http://127.0.0.1:4318")
        if url.scheme not in ("http", "https") or not url.hostname or url.username is not None:
            raise ValueError("the endpoint (MCPD_ENDPOINT) must be a URL such as http://127.0.0.1:4318")
        self._host, self._port, self._prefix = url.hostname, url.port, url.path.rstrip("/")
        self._origin, self._secure = f"{url.scheme}://{url.netloc}", url.scheme == "https"
        self.project = project or os.environ.get("MCPD_PROJECT", "")
        self._headers = {"Content-Type": "application/json"}
        if key := _read_key(api_key or os.environ.get("MCPD_API_KEY", "")):
            self._headers["Authorization"] = "Bearer " + key

    def in_project(self, path: str, otherwise: str = "") -> str:
        """The path of a route that works in one project: the one that was set, else `otherwise`."""
        project = self.project or otherwise
        return f"{path}?{urlencode({'project': project})}" if project else path

    def insist(
        self,
        patience: float,
        method: str,
        path: str,
        body: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Any:
        """As `request`, for one that is safe to repeat: it outlasts a busy or restarting daemon."""
        until, failures = time.monotonic() + patience, 0
        while True:
            try:
                return self.request(method, path, body, headers=headers)
            except DaemonError as error:
                wait = error.retry_after or min(backoff(failures), 2)
                if not error.transient or time.monotonic() + wait > until:
                    raise
            time.sleep(wait)
            failures += 1

    def request(
        self,
        method: str,
        path: str,
        body: str | None = None,
        *,
        timeout: float = 30,
        headers: Mapping[str, str] | None = None,
    ) -> Any:
        """Send JSON and return the answer's. Raises DaemonError."""
        # http.client follows no redirect, which would take the key along, and no instrumentation traces it.
        connect = http.client.HTTPSConnection if self._secure else http.client.HTTPConnection
        connection = connect(self._host, self._port or connect.default_port, timeout=timeout)
        try:
            content = None if body is None else body.encode()
            connection.request(method, self._prefix + path, content, {**self._headers, **(headers or {})})
            response = connection.getresponse()
            text = response.read()
        except (OSError, http.client.HTTPException) as error:
            raise DaemonError(f"no answer from {self._origin} (is mcpd running there?): {error}") from error
        finally:
            connection.close()
        try:
            answer = json.loads(text or b"{}")
        except ValueError:
            answer = None  # such as a proxy's page
        if response.status // 100 == 2 and isinstance(answer, dict):
            return answer
        problem = answer if isinstance(answer, dict) else {}
        reason = problem.get("error") or problem.get("message") or "not an answer of mcpd's"
        raise DaemonError(
            f"{self._origin} answered {response.status}: {reason}",
            response.status,
            str(problem.get("code", "")),
            _seconds_in(response.getheader("Retry-After", "")),
        )


def _read_key(given: str) -> str:
    key = given.strip()
    if key.startswith("file:"):
        keys = Path(key.removeprefix("file:")).read_text("utf-8-sig").split()
        if not keys:
            raise ValueError(f"the API key's {key} is empty")
        key = keys[0]
    if not (key.isascii() and key.isprintable()):
        raise ValueError("the API key (MCPD_API_KEY) has a character that cannot be sent in a header")
    return key


def _seconds_in(retry_after: str) -> float:
    try:
        if retry_after.isdigit():
            return min(float(retry_after), _LONGEST_RETRY_AFTER)
        seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
    except ValueError:
        return 0
    return min(max(seconds, 0), _LONGEST_RETRY_AFTER)
