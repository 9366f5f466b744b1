"""Receives syslog over UDP and TCP into a bounded queue."""

import errno
import selectors
import socket
import struct
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from datetime import datetime
from typing import NamedTuple

from config.errors import UserError
from config.settings import HostAndPort
from tools.feeds.framing import MAX_MESSAGE_BYTES, Framer

QUEUE_BYTES = 64 << 20
MAX_CONNECTIONS = 256
_MESSAGE_OVERHEAD = 150  # the memory that a queued message takes beyond its text
_RECEIVE_BUFFER = 8 << 20
_DATAGRAMS_AT_A_TIME = 1000
_LAST_ROUNDS = 100  # at a stop, for what the kernel holds already
_SO_MEMINFO, _MEMINFO = 55, struct.Struct("9I")  # Linux's counters for a socket; the last is datagrams dropped


class Message(NamedTuple):
    text: bytes
    arrived: datetime


class Listener:
    """When the queue is full, TCP senders are made to wait, and UDP messages are dropped and counted."""

    def __init__(self, address: HostAndPort, clock: Callable[[], datetime], queue_bytes: int = QUEUE_BYTES) -> None:
        self._tcp, self._udp = _bind(address)
        self.address = HostAndPort(address.host, self._tcp.getsockname()[1])
        self.bytes_queued = 0
        self._clock, self._limit = clock, queue_bytes
        self._queue: deque[Message] = deque()
        self._lock = threading.Lock()
        self._dropped = self._dropped_by_kernel = 0
        self._framers: dict[socket.socket, Framer] = {}  # the one that has been silent longest comes first
        self._selector = selectors.DefaultSelector()

    @property
    def dropped(self) -> int:
        return self._dropped + self._dropped_by_kernel

    def take(self, most_bytes: int) -> list[Message]:
        taken: list[Message] = []
        with self._lock:
            enough = self.bytes_queued - most_bytes
            while self._queue and self.bytes_queued > enough:
                taken.append(self._queue.popleft())
                self.bytes_queued -= len(taken[-1].text) + _MESSAGE_OVERHEAD
        return taken

    def run(self, stop: threading.Event) -> None:
        for server in (self._tcp, self._udp):
            self._selector.register(server, selectors.EVENT_READ)
        try:
            while not stop.is_set():
                if self.bytes_queued < self._limit:
                    self._receive(timeout=0.2)
                else:
                    self._receive_datagrams()
                    stop.wait(0.01)
            for _ in range(_LAST_ROUNDS):
                if not self._receive(timeout=0):
                    break
        finally:
            for connection in list(self._framers):
                self._hang_up(connection)
            self.close()

    def close(self) -> None:
        for resource in (self._selector, self._tcp, self._udp):
            resource.close()

    def _receive(self, timeout: float) -> bool:
        ready = [key.fileobj for key, _ in self._selector.select(timeout)]
        if self._udp in ready:
            self._receive_datagrams()
        for connection in ready:
            if isinstance(connection, socket.socket) and connection in self._framers:
                self._receive_stream(connection)
        if self._tcp in ready:
            self._accept()
        return bool(ready)

    def _receive_datagrams(self) -> None:
        with suppress(BlockingIOError):
            for _ in range(_DATAGRAMS_AT_A_TIME):
                datagram = self._udp.recv(MAX_MESSAGE_BYTES)
                self._put([datagram if self.bytes_queued < self._limit else None])
        if sys.platform == "linux":
            with suppress(OSError, struct.error):
                counters = self._udp.getsockopt(socket.SOL_SOCKET, _SO_MEMINFO, _MEMINFO.size)
                self._dropped_by_kernel = _MEMINFO.unpack(counters)[-1]

    def _accept(self) -> None:
        with suppress(OSError):  # the sender gave up first
            connection, _ = self._tcp.accept()
            if len(self._framers) >= MAX_CONNECTIONS:
                self._hang_up(next(iter(self._framers)))
            connection.setblocking(False)
            self._framers[connection] = Framer()
            self._selector.register(connection, selectors.EVENT_READ)

    def _receive_stream(self, connection: socket.socket) -> None:
        try:
            received = connection.recv(MAX_MESSAGE_BYTES)
        except BlockingIOError:
            return
        except OSError:
            received = b""
        if not received:
            self._hang_up(connection)
            return
        framer = self._framers[connection] = self._framers.pop(connection)
        self._put(framer.feed(received))

    def _hang_up(self, connection: socket.socket) -> None:
        self._put(self._framers.pop(connection).finish())
        self._selector.unregister(connection)
        connection.close()

    def _put(self, messages: Iterable[bytes | None]) -> None:
        arrived = self._clock()
        with self._lock:
            for text in messages:
                if text is None:
                    self._dropped += 1
                else:
                    self._queue.append(Message(text, arrived))
                    self.bytes_queued += len(text) + _MESSAGE_OVERHEAD


def _bind(address: HostAndPort) -> tuple[socket.socket, socket.socket]:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    while True:
        try:
            with ExitStack() as on_failure:
                tcp = on_failure.enter_context(socket.create_server(address, family=family))
                udp = on_failure.enter_context(socket.socket(family, socket.SOCK_DGRAM))
                udp.bind(tcp.getsockname())
                on_failure.pop_all()
        except OSError as error:
            if not address.port and error.errno == errno.EADDRINUSE:
                continue  # the port that the system chose for TCP is taken for UDP
            cause = str(error.strerror).partition(" (")[0]
            raise UserError(
                f"Can't listen for syslog at {address.host}:{address.port} ({cause}). Change "
                "MODEMBOT_SYSLOG_ADDRESS to an address of this host, and a free port above 1023."
            ) from None
        with suppress(OSError):
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        for server in (tcp, udp):
            server.setblocking(False)
        return tcp, udp
