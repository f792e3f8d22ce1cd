import http.server
import json
import os
import subprocess
import sys
import textwrap
import threading
import time
from pathlib import Path

import pytest

import mcpd


class FakeDaemon(http.server.ThreadingHTTPServer):
    """Keeps what it is sent. `answer` gives a request's status and headers, and may hold it up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer = lambda body: (200, {})
        self.reply = b"{}"
        self.requests = []  # time, path and headers of each
        self.bodies = []  # of those that it accepted

    def handle_error(self, request, client_address):
        """A client that has given up is no fault."""

    def spans(self):
        """By name, with their attributes as a dict."""
        mcpd.flush(60)
        found = {}
        for body in self.bodies:
            for resource in json.loads(body).get("resourceSpans", []):
                for span in resource["scopeSpans"][0]["spans"]:
                    attributes = {a["key"]: next(iter(a["value"].values())) for a in span["attributes"]}
                    assert span["name"] not in found
                    found[span["name"]] = {**span, **attributes}
        return found

    def payload(self, name, which="output"):
        return json.loads(self.spans()[name]["mcpd." + which])

    def run(self, program, **variables):
        """Run a program in a process of its own, which sends here."""
        source = str(Path(__file__).parent.parent / "src")
        env = {"PATH": os.environ["PATH"], "PYTHONPATH": source, "MCPD_ENDPOINT": self.url, **variables}
        command = [sys.executable, "-c", textwrap.dedent(program)]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.requests.append((time.monotonic(), self.path, self.headers))
        status, headers = self.server.answer(body)
        if status == 200:
            self.server.bodies.append(body)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(self.server.reply)

    def log_message(self, *_):
        pass


@pytest.fixture
def daemon(monkeypatch):
    for name in [name for name in os.environ if name.startswith("MCPD_")]:
        monkeypatch.delenv(name)
    with FakeDaemon() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("MCPD_ENDPOINT", server.url)
        mcpd.init()
        yield server
        mcpd.shutdown(0)
        server.shutdown()
