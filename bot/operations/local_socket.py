"""The Unix socket by which commands reach a running `serve`: where it is, who holds it, and what is said on it.

A connection carries one call, as a line of JSON. Lines of progress may come back, and then a result or an error.
"""

import fcntl
import json
import os
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from config.errors import UserError

VERSION = version("modembot")

_LONGEST_ADDRESS = 100  # the kernel allows 107 bytes on Linux, and 103 on macOS


def socket_path(data_dir: Path) -> Path:
    return data_dir.expanduser().resolve() / "run" / "serve.sock"


@contextmanager
def claimed(data_dir: Path) -> Iterator[socket.socket]:
    """Makes this process the folder's one `serve`. Callers queue from now on, until it is ready to accept them."""
    path = socket_path(data_dir)
    with ExitStack() as held:
        try:
            path.parent.mkdir(mode=0o700, exist_ok=True)
            path.parent.chmod(0o700)  # whatever the data folder's own mode is
            lock = held.enter_context(path.with_suffix(".lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            path.unlink(missing_ok=True)  # left by a `serve` that was killed
            listener = held.enter_context(socket.socket(socket.AF_UNIX))
            with _address(path) as address:
                listener.bind(address)
            held.callback(path.unlink, missing_ok=True)
            listener.listen(128)
        except BlockingIOError:
            raise UserError(
                f"`modembot serve` is already running on {data_dir}. Stop it first, or use another --data-dir."
            ) from None
        except OSError as error:
            raise UserError(f"Can't make the socket {path} ({error.strerror}). Choose another --data-dir.") from None
        yield listener


def connect(data_dir: Path) -> socket.socket | None:
    """None if no `serve` is running on the folder."""
    connection = socket.socket(socket.AF_UNIX)
    try:
        with _address(socket_path(data_dir)) as address:
            connection.connect(address)
    except OSError as error:
        connection.close()
        if isinstance(error, PermissionError):
            raise UserError(f"Only its owner may use the data folder {data_dir}. Run modembot as that user.") from None
        return None
    return connection


def send(connection: socket.socket, **message: Any) -> None:
    connection.sendall(json.dumps(message, default=str).encode() + b"\n")


def messages(connection: socket.socket) -> Iterator[dict[str, Any]]:
    """Ends when the other side has gone, even in the middle of a line."""
    with connection.makefile("rb") as lines:
        yield from (json.loads(line) for line in lines if line.endswith(b"\n"))


@contextmanager
def _address(path: Path) -> Iterator[str]:
    """A path that is too long for a socket's address is reached through a short link to its folder."""
    if len(os.fsencode(path)) <= _LONGEST_ADDRESS:
        yield str(path)
        return
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        Path(scratch, "run").symlink_to(path.parent)
        yield str(Path(scratch, "run", path.name))
