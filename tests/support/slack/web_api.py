"""The Web API's HTTP server, and the faults that a test can put in its way."""

import json
import threading
import time
from collections import defaultdict, deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.support.slack.methods import Methods

Json = dict[str, Any]


@dataclass(frozen=True)
class Fault:
    """What one call gets in place of its reply. With no status, the connection is dropped."""

    status: int | None
    body: str = ""
    retry_after: int | None = None
    takes_effect: bool = False
    held_until: threading.Event | None = None


def rate_limited(seconds: int) -> Fault:
    return Fault(429, json.dumps({"ok": False, "error": "ratelimited"}), retry_after=seconds)


def error_page(status: int, *, takes_effect: bool = False) -> Fault:
    return Fault(status, "<html><body>Something went wrong</body></html>", takes_effect=takes_effect)


def named_error(error: str) -> Fault:
    return Fault(200, json.dumps({"ok": False, "error": error}))


def lost_reply(held_until: threading.Event | None = None) -> Fault:
    return Fault(None, takes_effect=True, held_until=held_until)


class Call(NamedTuple):
    method: str
    arguments: Json
    at: float


class WebApi(ThreadingHTTPServer):
    def __init__(self, methods: Methods) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/api/"
        self.methods = methods
        self.calls: list[Call] = []
        self.faults: dict[str, deque[Fault]] = defaultdict(deque)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: WebApi

    def do_POST(self) -> None:
        url = urlsplit(self.path)
        method = url.path.removeprefix("/api/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_json = body and self.headers.get_content_type() == "application/json"
        arguments = dict(parse_qsl(url.query)) | (json.loads(body) if is_json else dict(parse_qsl(body)))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.server.calls.append(Call(method, arguments, time.monotonic()))

        faults = self.server.faults[method]
        if not faults:
            self._respond(200, json.dumps(self.server.methods.call(method, token, arguments)))
            return
        fault = faults.popleft()
        if fault.takes_effect:
            self.server.methods.call(method, token, arguments)
        if fault.held_until:
            fault.held_until.wait(60)
        if fault.status:
            self._respond(fault.status, fault.body, fault.retry_after)

    def _respond(self, status: int, body: str, retry_after: int | None = None) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json" if body.startswith("{") else "text/html")
        self.send_header("Content-Length", str(len(body.encode())))
        if retry_after is not None:
            self.send_header("Retry-After", str(retry_after))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: object) -> None:
        """Calls are recorded, not printed."""
