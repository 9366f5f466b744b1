"""Feeds that fill one operator's dataset, on a clock that the test moves."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from config.knowledge import load_knowledge
from tests.support.operator import Operator
from tests.support.small_plant import A, syslog
from tools.feeds.feed import Destination
from tools.feeds.follower import Follower
from tools.feeds.status import feed_statuses
from tools.ingest.documents import ReadOptions

KNOWLEDGE = load_knowledge()


def t3s(*minutes):
    """A line for each of these minutes of the day."""
    return "".join(syslog(f"2026-11-04T{minute // 60:02}:{minute % 60:02}", A) + "\n" for minute in minutes)


def append(path, text):
    with path.open("ab") as file:
        file.write(text if isinstance(text, bytes) else text.encode())


@dataclass
class Site:
    operator: Operator
    now: datetime = field(default_factory=lambda: datetime.now(UTC) - timedelta(seconds=1))
    follower: Follower | None = None

    @property
    def destination(self):
        service = self.operator.service
        options = ReadOptions(zone=service.settings.timezone)
        return Destination(
            service.folder, service._store, service._loader, KNOWLEDGE, options, lambda: self.now, self.operator.dataset
        )

    def follow(self, path):
        """Starts, or restarts, following."""
        self.stop()
        self.follower = Follower(path, self.destination)
        return self.poll()

    def stop(self):
        if self.follower:
            self.follower.close()

    def poll(self, after=0):
        """Lets some seconds pass, reads all that is ready, and returns how many lines are stored."""
        for step in (0, after) if after else (0,):
            self.now += timedelta(seconds=step)
            while self.follower.poll():
                pass
        return self.lines

    @property
    def lines(self):
        return self.operator.ask("how many lines?").value or 0

    def status(self, name=None):
        statuses = feed_statuses(self.operator.service.folder, self.now, timedelta(minutes=30))
        return next(status for status in statuses if status.name == (name or self.follower.feed.name))
