"""Socket Mode: single-use URLs, envelopes and their acks."""

import json
import logging
import socket
import threading
import uuid
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from tests.support.slack.directory import APP
from tests.support.slack.envelopes import Envelope

Json = dict[str, Any]

_quiet = logging.Logger("fake Slack socket", logging.CRITICAL)


class SocketMode:
    """Envelopes that haven't been acknowledged are sent again on the next connection."""

    def __init__(self) -> None:
        self.envelopes: list[Envelope] = []
        self.connections_opened = 0
        self.refuses_connections = False
        self._unacked: dict[str, Envelope] = {}
        self._tickets: set[str] = set()
        self._connection: ServerConnection | None = None
        self._lock = threading.RLock()
        self._server = serve(
            self._converse,
            "127.0.0.1",
            0,
            process_request=self._admit,
            ping_interval=None,
            close_timeout=0.2,
            logger=_quiet,
        )
        self._port = self._server.socket.getsockname()[1]
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    @property
    def unacked(self) -> list[Envelope]:
        return list(self._unacked.values())

    def new_url(self) -> str:
        path = f"/link/?ticket={uuid.uuid4()}"
        self._tickets.add(path)
        return f"ws://127.0.0.1:{self._port}{path}"

    def deliver(self, envelope: Envelope) -> None:
        with self._lock:
            self.envelopes.append(envelope)
            self._unacked[envelope.id] = envelope
            self._send_envelope(envelope)

    def ask_to_reconnect(self, reason: str = "refresh_requested") -> None:
        with self._lock:
            self._send({"type": "disconnect", "reason": reason})
            self._connection = None

    def send_half_an_envelope(self) -> None:
        """What the SDK makes of a connection that ends in the middle of a frame."""
        with self._lock:
            if self._connection:
                self._connection.send('{"type": "events_api", "envelope_id": "cut sh')

    def stop_delivering(self) -> None:
        """The connection stays open and answers pings, but events no longer come over it."""
        with self._lock:
            self._connection = None

    def fall_silent(self) -> None:
        """The connection stays open, but nothing at all comes back, as behind a firewall that has forgotten it."""
        with self._lock:
            connection, self._connection = self._connection, None
        if connection:
            connection.protocol.data_to_send = list  # type: ignore[method-assign]

    def drop(self) -> None:
        """Ends the TCP connection with no closing frame, as a proxy that restarts would."""
        with self._lock:
            connection, self._connection = self._connection, None
        if connection:
            with suppress(OSError):
                connection.socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.drop()
        self._server.shutdown()

    def _admit(self, connection: ServerConnection, request: Request) -> Response | None:
        if self.refuses_connections or request.path not in self._tickets:
            return connection.respond(HTTPStatus.UNAUTHORIZED, "invalid ticket")
        self._tickets.remove(request.path)
        return None

    def _converse(self, connection: ServerConnection) -> None:
        with self._lock:
            self._connection = connection
            self._send({"type": "hello", "num_connections": 1, "connection_info": {"app_id": APP}})
            for envelope in self.unacked:
                self._send_envelope(envelope)
            self.connections_opened += 1
        with suppress(ConnectionClosed):
            for frame in connection:
                if envelope := self._unacked.get(json.loads(frame)["envelope_id"]):
                    envelope.is_acked = True
                    self._unacked.pop(envelope.id, None)

    def _send_envelope(self, envelope: Envelope) -> None:
        self._send(
            {
                "type": envelope.type,
                "envelope_id": envelope.id,
                "payload": envelope.payload,
                "accepts_response_payload": envelope.type == "slash_commands",
                "retry_attempt": envelope.attempt,
                "retry_reason": "timeout" if envelope.attempt else "",
            }
        )

    def _send(self, frame: Json) -> None:
        if self._connection:
            with suppress(ConnectionClosed):
                self._connection.send(json.dumps(frame))
