"""The log store: writes batches, and hands out datasets to read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from datetime import timedelta
from pathlib import Path

from config.knowledge import Knowledge
from tools.store import schema
from tools.store.dataset import Dataset
from tools.store.engine import Engine
from tools.store.rows import Batch, Link, Row, events_table, links_table, milliseconds

# The same line, read in another time zone, is stored at most this far away.
_ZONE_SPREAD = timedelta(hours=26)


class LogStore:
    def __init__(self, path: Path, knowledge: Knowledge, *, memory_mb: int = 2048, query_timeout: int = 30) -> None:
        self.engine = Engine(path, memory_mb=memory_mb, query_timeout=query_timeout)
        self._knowledge = knowledge
        self._datasets: dict[str, Dataset] = {}
        try:
            schema.migrate(self.engine)
        except BaseException:
            self.close()
            raise

    def dataset(self, name: str) -> Dataset:
        """A Dataset remembers what it has looked up, so each write replaces it."""
        return self._datasets.setdefault(name, Dataset(self.engine, self._knowledge, name))

    def stored_occurrences(self, dataset: str, rows: Sequence[Row]) -> set[tuple[int, int]]:
        """The (fingerprint, occurrence) pairs that are stored already for these rows' fingerprints."""
        times = [row.time for row in rows if row.time]
        sql = """SELECT fingerprint, occurrence FROM events WHERE dataset = {dataset:String}
                 AND (ts BETWEEN fromUnixTimestamp64Milli({start:Int64}) AND fromUnixTimestamp64Milli({end:Int64})
                      OR ({undated:Bool} AND ts = toDateTime64(0, 3)))
                 AND fingerprint IN {fingerprints:Array(UInt64)}"""
        values = {
            "dataset": dataset,
            "start": milliseconds(min(times) - _ZONE_SPREAD) if times else 0,
            "end": milliseconds(max(times) + _ZONE_SPREAD) if times else 0,
            "undated": len(times) < len(rows),
            "fingerprints": [row.fingerprint for row in rows],
        }
        return {(fingerprint, occurrence) for fingerprint, occurrence in self.engine.read(sql, values)}

    def append(self, batch: Batch, rows: Sequence[Row], links: dict[Link, tuple[int, int]]) -> None:
        # Only an insert into a single partition is atomic.
        months: dict[tuple[int, ...], list[Row]] = defaultdict(list)
        for row in rows:
            months[row.time.utctimetuple()[:2] if row.time else ()].append(row)
        try:
            for month in months.values():
                self.engine.insert("events", events_table(batch, month))
            if links:
                self.engine.insert("links", links_table(batch, links))
        finally:
            self._datasets.pop(batch.dataset, None)

    def discard(self, batch_ids: Sequence[int]) -> None:
        self.engine.command("ALTER TABLE events DELETE WHERE batch_id IN {ids:Array(UInt64)}", {"ids": batch_ids})
        self._datasets.clear()

    def batches_not_of(self, catalogue: str) -> list[Batch]:
        sql = "SELECT DISTINCT batch_id, dataset, source, catalogue FROM events WHERE catalogue != {catalogue:String}"
        return [Batch(*row) for row in self.engine.read(sql, {"catalogue": catalogue})]

    def rows_of(self, batch: Batch) -> list[Row]:
        columns = ("if(dated, ts, NULL)" if field.name == "time" else field.name for field in fields(Row))
        sql = f"SELECT {', '.join(columns)} FROM events WHERE batch_id = {{id:UInt64}}"
        return [Row(*row) for row in self.engine.read(sql, {"id": batch.id})]

    def forget_other_catalogues(self, catalogue: str) -> None:
        for table in ("names", "links", "coverage"):
            self.engine.command(f"ALTER TABLE {table} DELETE WHERE catalogue != {{kept:String}}", {"kept": catalogue})
        self._datasets.clear()

    def close(self) -> None:
        self.engine.close()
