"""What every feed does with its lines: stores each once, and keeps count."""

import json
import secrets
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from sqlite_utils import Database

from config.data_folder import DataFolder
from config.knowledge import Knowledge
from tools.feeds.tables import migrations
from tools.ingest.documents import ReadOptions, read_live_line
from tools.ingest.loader import Loader
from tools.ingest.record import Record
from tools.ingest.report import FileReport
from tools.query.values import FLEET
from tools.store.live import last_occurrences
from tools.store.log_store import LogStore
from tools.store.rows import Row, as_table

_DATED_MATCHES_KEPT = 5000  # identical lines have the same time, so they come close together


@dataclass(frozen=True)
class Destination:
    """Where feeds put their lines."""

    folder: DataFolder
    store: LogStore
    loader: Loader
    knowledge: Knowledge
    options: ReadOptions
    clock: Callable[[], datetime]
    dataset: str = FLEET

    def read(self, line: bytes, written_by: datetime) -> Record | None:
        """None for a blank line."""
        text = line.decode(errors="replace").replace("\0", "").removeprefix("\ufeff").strip()
        return read_live_line(text, self.options, self.knowledge, written_by) if text else None


def new_source(name: str) -> str:
    """Identical lines are separate events within a source. A source that repeats another's lines adds nothing."""
    return f"{name} (live {secrets.token_hex(4)})"


class Feed:
    def __init__(self, name: str, destination: Destination) -> None:
        self.name = name
        self._to = destination
        self._condition: tuple[int, str | None] | None = None
        destination.folder.migrate(migrations)
        with destination.folder.transaction() as db:
            db.execute("INSERT OR IGNORE INTO feeds (name, started_at) VALUES (?, ?)", [name, self._now()])
        self.started_at = datetime.fromisoformat(self._row()["started_at"])

    @property
    def next_position(self) -> int:
        return int(self._row()["lines"]) + 1

    @contextmanager
    def storing(self, records: Sequence[Record], source: str, position: int) -> Iterator[Database]:
        """Stores the records, then opens the transaction in which the caller marks its place.

        If that never commits, storing them again from the same position adds nothing.
        """
        rows = self._numbered(records, source, position) if records else []
        report = FileReport(path=source)
        if rows:
            self._to.loader.store_new(as_table(rows), self._to.dataset, source, report)
        with self._to.folder.transaction(synced=False) as db:
            if report.duplicates:
                self._remember_matches(db, rows, source)
            self.count(db, lines=len(rows))
            yield db

    def count(self, db: Database, *, lines: int = 0, dropped: int = 0) -> None:
        if lines:
            sql = "UPDATE feeds SET lines = lines + ?, last_line_at = ? WHERE name = ?"
            db.execute(sql, [lines, self._now(), self.name])
        if dropped:
            sql = "UPDATE feeds SET dropped = dropped + ?, last_drop_at = ? WHERE name = ?"
            db.execute(sql, [dropped, self._now(), self.name])

    def report(self, bytes_behind: int, error: str | None) -> None:
        if self._condition != (bytes_behind, error):
            sql = "UPDATE feeds SET bytes_behind = ?, error = ? WHERE name = ?"
            with self._to.folder.transaction(synced=False) as db:
                db.execute(sql, [bytes_behind, error, self.name])
            self._condition = (bytes_behind, error)

    def _numbered(self, records: Sequence[Record], source: str, position: int) -> list[Row]:
        """Numbers identical lines as an ingest of the same file would, without reading the file from its start."""
        rows = [self._to.loader.maker.row(record) for record in records]
        for offset, row in enumerate(rows):
            row.position = position + offset
        counts = Counter(last_occurrences(self._to.store.dataset(self._to.dataset), source, rows))
        counts |= Counter(self._matches(rows, source))
        for row in rows:
            counts[row.fingerprint] += 1
            row.occurrence = counts[row.fingerprint]
        return rows

    def _matches(self, rows: Sequence[Row], source: str) -> dict[int, int]:
        sql = """SELECT fingerprint, occurrence FROM feed_matches
                 WHERE source = ? AND fingerprint IN (SELECT value FROM json_each(?))"""
        found = self._to.folder.db.execute(sql, [source, json.dumps([str(row.fingerprint) for row in rows])])
        return {int(fingerprint): occurrence for fingerprint, occurrence in found}

    def _remember_matches(self, db: Database, rows: Sequence[Row], source: str) -> None:
        """A line that another source stored first leaves no row under this one, yet its next repeat is new."""
        last = rows[-1].position
        matches = [
            (source, str(row.fingerprint), self.name, row.occurrence, _kept_until(row))
            for row in rows
            if not row.ts or row.position + _DATED_MATCHES_KEPT > last
        ]
        db.execute("DELETE FROM feed_matches WHERE feed = ? AND kept_until < ?", [self.name, last])
        db.conn.executemany("INSERT OR REPLACE INTO feed_matches VALUES (?, ?, ?, ?, ?)", matches)

    def _row(self) -> dict[str, str]:
        return self._to.folder.db.table("feeds").get(self.name)

    def _now(self) -> str:
        return self._to.clock().isoformat()


def _kept_until(row: Row) -> int | None:
    return row.position + _DATED_MATCHES_KEPT if row.ts else None


def forget_feeds_except(folder: DataFolder, names: Sequence[str]) -> None:
    folder.migrate(migrations)
    with folder.transaction() as db:
        for table, column in (("feeds", "name"), ("feed_cursors", "feed"), ("feed_matches", "feed")):
            sql = f"DELETE FROM {table} WHERE {column} NOT IN (SELECT value FROM json_each(?))"
            db.execute(sql, [json.dumps(names)])
