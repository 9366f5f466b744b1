"""Socket Mode: single-use URLs, envelopes and their acks."""

import json
import logging
import socket
import threading
import uuid
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response
from websockets.sync.server import ServerConnection, serve

from tests.support.slack.workspace import APP, BOT_USER, TEAM

Json = dict[str, Any]

_quiet = logging.Logger("fake Slack socket", logging.CRITICAL)


@dataclass
class Envelope:
    id: str
    payload: Json
    attempt: int = 0
    is_acked: bool = False


class SocketMode:
    """Envelopes that haven't been acknowledged are sent again on the next connection."""

    def __init__(self) -> None:
        self.envelopes: list[Envelope] = []
        self.connections_opened = 0
        self.refuses_connections = False
        self._tickets: set[str] = set()
        self._connection: ServerConnection | None = None
        self._lock = threading.RLock()
        # The SDK can close a socket only between reads, so frequent pings save seconds at each stop.
        self._server = serve(
            self._converse,
            "127.0.0.1",
            0,
            process_request=self._admit,
            ping_interval=0.2,
            ping_timeout=None,
            close_timeout=0.2,
            logger=_quiet,
        )
        self._port = self._server.socket.getsockname()[1]
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    @property
    def unacked(self) -> list[Envelope]:
        return [envelope for envelope in self.envelopes if not envelope.is_acked]

    def new_url(self) -> str:
        path = f"/link/?ticket={uuid.uuid4()}"
        self._tickets.add(path)
        return f"ws://127.0.0.1:{self._port}{path}"

    def deliver(self, event: Json) -> None:
        payload = {
            "type": "event_callback",
            "team_id": TEAM,
            "api_app_id": APP,
            "event_id": f"Ev{uuid.uuid4().hex[:10].upper()}",
            "event": json.loads(json.dumps(event)),
            "authorizations": [{"team_id": TEAM, "user_id": BOT_USER, "is_bot": True, "is_enterprise_install": False}],
        }
        self._queue(Envelope(str(uuid.uuid4()), payload))

    def redeliver(self, envelope: Envelope) -> None:
        """As when an ack is lost: the same event in a new envelope."""
        self._queue(Envelope(str(uuid.uuid4()), envelope.payload, envelope.attempt + 1))

    def ask_to_reconnect(self, reason: str = "refresh_requested") -> None:
        with self._lock:
            self._send({"type": "disconnect", "reason": reason})
            self._connection = None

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
                acked = json.loads(frame)["envelope_id"]
                next(envelope for envelope in self.envelopes if envelope.id == acked).is_acked = True

    def _queue(self, envelope: Envelope) -> None:
        with self._lock:
            self.envelopes.append(envelope)
            self._send_envelope(envelope)

    def _send_envelope(self, envelope: Envelope) -> None:
        self._send(
            {
                "type": "events_api",
                "envelope_id": envelope.id,
                "payload": envelope.payload,
                "accepts_response_payload": False,
                "retry_attempt": envelope.attempt,
                "retry_reason": "timeout" if envelope.attempt else "",
            }
        )

    def _send(self, frame: Json) -> None:
        if self._connection:
            with suppress(ConnectionClosed):
                self._connection.send(json.dumps(frame))
