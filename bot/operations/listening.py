"""Taking a port, and the accept loop that the local socket and the health port share."""

import logging
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from config.errors import UserError
from config.settings import HostAndPort

_POLL_SECONDS = 0.2
_SILENCE_SECONDS = 10
_WORKERS = 32

log = logging.getLogger(__name__)


def listen_at(address: HostAndPort, variable: str) -> socket.socket:
    try:
        return socket.create_server(address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise UserError(f"Can't listen at {address} ({cause}). Free it, or change {variable}.") from None


def accept_until(stop: threading.Event, listener: socket.socket, handle: Callable[[socket.socket], object]) -> None:
    """Finishes the connections in hand before it returns. Threads are reused, as each holds a SQLite connection."""

    def attend(connection: socket.socket) -> None:
        try:
            with connection:
                connection.settimeout(_SILENCE_SECONDS)
                handle(connection)
        except (ConnectionError, TimeoutError):
            pass  # the caller has gone
        except Exception:
            log.exception("A request failed.")

    listener.settimeout(_POLL_SECONDS)
    with ThreadPoolExecutor(_WORKERS, threading.current_thread().name) as pool, listener:
        while not stop.is_set():
            try:
                pool.submit(attend, listener.accept()[0])
            except (TimeoutError, ConnectionError):
                continue
