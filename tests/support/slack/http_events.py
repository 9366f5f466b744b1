"""Deliveries over HTTP: signed, and sent again until they get a 2xx."""

import hashlib
import hmac
import json
import queue
import threading
import time
from urllib.parse import urlencode

import httpx

from tests.support.slack.envelopes import Envelope

SIGNING_SECRET = "loopback-signing-secret"


def signed(body: bytes, secret: str = SIGNING_SECRET, age: int = 0) -> dict[str, str]:
    timestamp = str(int(time.time()) - age)
    digest = hmac.new(secret.encode(), f"v0:{timestamp}:".encode() + body, hashlib.sha256).hexdigest()
    return {"X-Slack-Request-Timestamp": timestamp, "X-Slack-Signature": f"v0={digest}"}


class HttpEvents:
    def __init__(self) -> None:
        self.url = ""  # of the app, on loopback
        self.envelopes: list[Envelope] = []
        self._waiting: queue.Queue[Envelope | None] = queue.Queue()
        self._client = httpx.Client(trust_env=False, timeout=60)
        threading.Thread(target=self._send_until_closed, daemon=True).start()

    @property
    def unacked(self) -> list[Envelope]:
        return [envelope for envelope in self.envelopes if not envelope.is_acked]

    def deliver(self, envelope: Envelope) -> None:
        self.envelopes.append(envelope)
        self._waiting.put(envelope)

    def close(self) -> None:
        self._waiting.put(None)

    def _send_until_closed(self) -> None:
        with self._client:
            while envelope := self._waiting.get():
                retries = range(4 if envelope.type == "events_api" else 1)
                envelope.is_acked = any(self._send(envelope, envelope.attempt + retry) for retry in retries)

    def _send(self, envelope: Envelope, retry: int) -> bool:
        text, kind = json.dumps(envelope.payload), "application/json"
        if envelope.type != "events_api":
            form = {"payload": text} if envelope.type == "interactive" else envelope.payload
            text, kind = urlencode(form), "application/x-www-form-urlencoded"
        headers = signed(text.encode()) | {"Content-Type": kind} | ({"X-Slack-Retry-Num": str(retry)} if retry else {})
        try:
            return self._client.post(self.url, content=text, headers=headers).is_success
        except httpx.HTTPError:
            return False
