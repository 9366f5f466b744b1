"""The Web API's HTTP server, and the faults that a test can put in its way."""

import json
import sys
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from tests.support.slack.files import SIGN_IN_PAGE
from tests.support.slack.methods import BOT_TOKEN, Methods
from tests.support.slack.workspace import Workspace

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


def sign_in_page() -> Fault:
    return Fault(200, SIGN_IN_PAGE.decode())


def lost_reply(held_until: threading.Event | None = None) -> Fault:
    return Fault(None, takes_effect=True, held_until=held_until)


class Call(NamedTuple):
    method: str
    arguments: Json
    at: float


class WebApi(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, methods: Methods, workspace: Workspace) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        workspace.files.host = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{workspace.files.host}/api/"
        self.methods = methods
        self.workspace = workspace
        self.calls: list[Call] = []
        self.faults: dict[str, deque[Fault | None]] = defaultdict(deque)
        self.chance_fault: Callable[[str], Fault | None] = lambda method: None  # asked when none is queued
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def next_fault(self, method: str) -> Fault | None:
        try:
            return self.faults[method].popleft()
        except IndexError:
            return self.chance_fault(method)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a bot that is killed hangs up
            super().handle_error(request, client_address)

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Response(NamedTuple):
    status: int
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()


class _Handler(BaseHTTPRequestHandler):
    server: WebApi

    def do_POST(self) -> None:
        url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:
            return
        _, place, name = url.path.split("/")
        arguments = dict(parse_qsl(url.query)) | ({} if place == "upload" else self._arguments_in(body))
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        act = {
            "api": lambda: self._call(name, token, arguments),
            "upload": lambda: _Response(200 if self.server.workspace.files.receive(name, body) else 400),
            "download": lambda: self._download(name, token),
            "respond": lambda: _Response(200 if self.server.methods.respond(name, arguments) else 404),
        }[place]
        method = name if place == "api" else place
        self.server.calls.append(Call(method, arguments, time.monotonic()))
        if not (fault := self.server.next_fault(method)):
            self._send(act())
            return
        if fault.takes_effect:
            act()
        if fault.held_until:
            fault.held_until.wait(120)
        if fault.status:
            headers = [("Content-Type", "application/json" if fault.body.startswith("{") else "text/html")]
            headers += [] if fault.retry_after is None else [("Retry-After", str(fault.retry_after))]
            self._send(_Response(fault.status, fault.body.encode(), tuple(headers)))

    def do_GET(self) -> None:
        self.do_POST()

    def _arguments_in(self, body: bytes) -> Json:
        is_json = body and self.headers.get_content_type() == "application/json"
        return dict(json.loads(body) if is_json else parse_qsl(body.decode()))

    def _call(self, method: str, token: str, arguments: Json) -> _Response:
        scopes = ",".join(sorted(self.server.workspace.scopes))
        headers = (("Content-Type", "application/json"), ("x-oauth-scopes", scopes))
        return _Response(200, json.dumps(self.server.methods.call(method, token, arguments)).encode(), headers)

    def _download(self, file_id: str, token: str) -> _Response:
        file = self.server.workspace.files.by_id[file_id]
        if file.redirects_to:
            return _Response(302, headers=(("Location", file.redirects_to),))
        if token != BOT_TOKEN or "files:read" not in self.server.workspace.scopes:
            return _Response(200, SIGN_IN_PAGE, (("Content-Type", "text/html; charset=utf-8"),))
        return _Response(200, file.content or b"", (("Content-Type", file.mimetype),))

    def _send(self, response: _Response) -> None:
        self.send_response(response.status)
        for name, value in (*response.headers, ("Content-Length", str(len(response.body)))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body)

    def log_message(self, *_: object) -> None:
        """Calls are recorded, not printed."""
