"""Runs the long-lived parts of `serve`, each on a thread. They live and stop together."""

import logging
import threading
import time
from collections.abc import Mapping
from queue import SimpleQueue
from typing import Protocol

from config.errors import UserError

_GRACE_SECONDS = 25  # within the 30 s that compose.yaml and Kubernetes allow

log = logging.getLogger(__name__)


class Part(Protocol):
    def run(self, stop: threading.Event) -> None:
        """Returns soon after `stop` is set, and not before."""


class Supervisor:
    def __init__(self, grace_seconds: float = _GRACE_SECONDS) -> None:
        self.deaths: list[str] = []
        self._grace_seconds = grace_seconds
        self._stop = threading.Event()
        self._reasons_to_stop: SimpleQueue[None] = SimpleQueue()

    def request_stop(self) -> None:
        """Safe in a signal handler, which setting an Event is not."""
        self._reasons_to_stop.put(None)

    def run(self, parts: Mapping[str, Part]) -> list[str]:
        """Until a stop is requested or a part dies. Returns the names of any parts that then fail to stop in time."""
        threads = [threading.Thread(target=self._run, args=part, name=part[0], daemon=True) for part in parts.items()]
        for thread in threads:
            thread.start()
        self._reasons_to_stop.get()
        self._stop.set()
        deadline = time.monotonic() + self._grace_seconds
        for thread in threads:
            thread.join(max(0, deadline - time.monotonic()))
        return [thread.name for thread in threads if thread.is_alive()]

    def _run(self, name: str, part: Part) -> None:
        try:
            part.run(self._stop)
            if not self._stop.is_set():
                self.deaths.append(f"The {name} part ended by itself. Start modembot again, and report this.")
        except UserError as error:
            self.deaths.append(str(error))
        except BaseException as error:
            log.exception("The %s part failed.", name)
            self.deaths.append(
                f"The {name} part failed ({type(error).__name__}). Start modembot again, and report this."
            )
        finally:
            self.request_stop()
