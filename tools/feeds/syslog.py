"""Stores what the syslog listener has received."""

from tools.feeds.feed import Destination, Feed
from tools.feeds.listener import Listener, Message
from tools.ingest.record import Record

_BATCH_BYTES = 4_000_000


class SyslogFeed:
    def __init__(self, listener: Listener, destination: Destination) -> None:
        self.feed = Feed(f"syslog {listener.address.host}:{listener.address.port}", destination)
        self._listener, self._to = listener, destination
        # It outlasts the process: a line that repeats one from before a restart is a new event too.
        self._source = f"{self.feed.name} (live since {self.feed.started_at:%Y-%m-%d %H:%M:%S})"
        self._unstored: list[Record] = []  # kept for another try, if the store fails
        self._drops_counted = 0

    @property
    def bytes_behind(self) -> int:
        return self._listener.bytes_queued

    def poll(self) -> bool:
        """Stores one batch. True when more is ready."""
        self._count_drops()
        is_busy = bool(self._unstored) or self.bytes_behind > _BATCH_BYTES
        if not self._unstored:
            self._unstored = list(filter(None, map(self._read, self._listener.take(_BATCH_BYTES))))
        if self._unstored:
            with self.feed.storing(self._unstored, self._source, self.feed.next_position):
                pass
            self._unstored = []
        self.feed.report(self.bytes_behind if is_busy else 0, None)
        return is_busy

    def close(self) -> None:
        """Once the listener has stopped. What can't be stored now is counted as dropped."""
        try:
            while self.poll():
                pass
        finally:
            self._count_drops(len(self._unstored) + len(self._listener.take(self.bytes_behind)))

    def _read(self, message: Message) -> Record | None:
        record = self._to.read(b" ".join(message.text.splitlines()), message.arrived)
        if record and not record.time:
            record.time = message.arrived
        return record

    def _count_drops(self, more: int = 0) -> None:
        total = self._listener.dropped
        if dropped := total - self._drops_counted + more:
            with self._to.folder.transaction(synced=False) as db:
                self.feed.count(db, dropped=dropped)
            self._drops_counted = total
