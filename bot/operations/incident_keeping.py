"""The part of `serve` that searches past days for incidents ahead of time, so that no question waits for that."""

import logging
import threading
from collections.abc import Callable
from datetime import UTC, datetime

from bot.service import Service
from config.errors import UserError
from tools.diagnosis.incident_history import keep_past_days

_SECONDS_BETWEEN = 300

log = logging.getLogger(__name__)


class IncidentKeeping:
    def __init__(self, service: Service, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self._service = service
        self._clock = clock

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(_SECONDS_BETWEEN):
            self.catch_up(stop)

    def catch_up(self, stop: threading.Event) -> None:
        try:
            for _ in keep_past_days(self._service.dataset(), self._clock()):
                if stop.is_set():
                    return
        except UserError as error:
            log.warning("Past days can't be searched for incidents. %s Trying again in five minutes.", error)
