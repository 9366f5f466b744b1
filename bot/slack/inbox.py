"""Questions, stored before Slack is told that they arrived."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple

from sqlite_utils import Database

from bot.slack.events import Incoming
from bot.slack.tables import migrations
from config.data_folder import DataFolder


class Inbox:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._changed = threading.Condition()
        self._busy_threads: set[str] = set()
        self._is_closed = False
        folder.migrate(migrations)

    def add(self, message: Incoming) -> None:
        """A redelivery, or the second of a mention's two events, adds nothing."""
        with self._folder.transaction() as db:
            db.execute(
                "INSERT OR IGNORE INTO inbox (channel, ts, thread_ts, user, text) VALUES (?, ?, ?, ?, ?)",
                astuple(message),
            )
        with self._changed:
            self._changed.notify()

    def has_thread(self, message: Incoming) -> bool:
        sql = "SELECT 1 FROM inbox WHERE channel = ? AND thread_ts = ? LIMIT 1"
        return bool(self._folder.db.execute(sql, [message.channel, message.thread_ts]).fetchone())

    def claim(self) -> Incoming | None:
        """Waits for the oldest question whose thread no one is working on. None once the inbox is closed."""
        sql = "SELECT channel, ts, thread_ts, user, text FROM inbox WHERE NOT answered ORDER BY ts"
        with self._changed:
            while not self._is_closed:
                for row in self._folder.db.execute(sql).fetchall():
                    if (message := Incoming(*row)).thread not in self._busy_threads:
                        self._busy_threads.add(message.thread)
                        return message
                self._changed.wait()
        return None

    @contextmanager
    def answering(self, message: Incoming) -> Iterator[Database]:
        """Marks the question answered in the same transaction that queues its reply."""
        with self._folder.transaction() as db:
            db.execute("UPDATE inbox SET answered = 1 WHERE channel = ? AND ts = ?", [message.channel, message.ts])
            yield db

    def release(self, message: Incoming) -> None:
        with self._changed:
            self._busy_threads.discard(message.thread)
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()
