"""The part of `serve` that offers /health and /metrics over HTTP."""

import json
import logging
import socket
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from bot.operations.health import Health
from bot.operations.listening import accept_until, listen_at
from bot.operations.metrics import Metrics
from config.settings import HostAndPort

log = logging.getLogger(__name__)


class HealthServer:
    def __init__(self, address: HostAndPort, health: Health, metrics: Metrics) -> None:
        self._health = health
        self._metrics = metrics
        self._listener = listen_at(address, "MODEMBOT_HEALTH_ADDRESS")
        self.address = HostAndPort(*self._listener.getsockname()[:2])

    def run(self, stop: threading.Event) -> None:
        log.info("Health and metrics are at http://%s/health and /metrics.", self.address)
        accept_until(stop, self._listener, lambda connection: _Request(connection, self))

    def page(self, path: str) -> tuple[HTTPStatus, str, bytes]:
        if path == "/metrics":
            return HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest(self._metrics.registry)
        if path == "/health":
            # Only which checks fail: the reasons name paths and hosts, and this port asks for no password.
            failing = [name for name, trouble in self._health.troubles().items() if trouble]
            status = HTTPStatus.SERVICE_UNAVAILABLE if failing else HTTPStatus.OK
            return status, "application/json", json.dumps({"healthy": not failing, "failing": failing}).encode() + b"\n"
        return HTTPStatus.NOT_FOUND, "text/plain", b"Try /health or /metrics.\n"


class _Request(BaseHTTPRequestHandler):
    def __init__(self, connection: socket.socket, pages: HealthServer) -> None:
        self._pages = pages
        super().__init__(connection, ("", 0), pages)  # type: ignore[arg-type]

    def do_GET(self) -> None:
        status, content_type, body = self._pages.page(self.path.partition("?")[0])
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET  # noqa: N815

    def log_message(self, *_: object) -> None:
        pass
