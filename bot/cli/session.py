"""Opening the service from a command."""

import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from config.settings import Settings

if TYPE_CHECKING:
    from bot.service import Service

T = TypeVar("T")

_worker = ThreadPoolExecutor(1, "command")


def interruptibly(work: Callable[[], T]) -> T:
    """Ctrl-C would wait for a query on the main thread to end, so queries run on another."""
    try:
        return _worker.submit(work).result()
    except KeyboardInterrupt:
        sys.stdout.flush()
        print("\nInterrupted. Nothing that was stored is lost.", file=sys.stderr, flush=True)
        os._exit(130)  # the worker can't be stopped, and both stores survive a sudden end


@contextmanager
def open_service(settings: Settings) -> Iterator["Service"]:
    from bot.service import Service  # the engine takes a second to load, and --help must not wait for it

    with interruptibly(lambda: Service(settings)) as service:
        yield service
