"""The incidents found in each past half day. They are derived, so a change to the data simply removes those near it."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from config.knowledge import MODEM
from tools.store import schema
from tools.store.engine import Engine

PERIOD = timedelta(hours=12)  # numbered from 1970. A search also reads this far beyond each end of its window

_PERIOD_MS = PERIOD // timedelta(milliseconds=1)
_BASELINE_PERIODS = 6  # and this far back, for what is usual
_CHANGES_REMEMBERED = 10_000
_TABLE = schema.KEPT_INCIDENTS
_SOURCES = {"events": "events", "readings": "readings", "readings_shard": "readings", "rpd_readings": "rpd_readings"}
_BETWEEN = "dataset = {dataset:String} AND period BETWEEN {first:Int64} AND {last:Int64}"

_Change = tuple[str, range]  # a dataset, and its periods that may now be wrong


class KeptIncidents:
    """It sees every insert and mutation that the engine makes, so no way of changing data can pass it by."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._lock = threading.Lock()
        self.changes = 0  # so far
        self._latest: deque[_Change] = deque(maxlen=_CHANGES_REMEMBERED)

    def basis(self, dataset: str) -> str:
        """Changes when the plant is known markedly better. A day's moves and new customers rewrite no history."""
        sql = """SELECT (SELECT round(log1p(uniq(child, parent)) * 20) FROM links WHERE dataset = {dataset:String}
                         AND child_type = {modem:String}),
                        (SELECT uniq(child_type, parent_type) FROM links WHERE dataset = {dataset:String}),
                        (SELECT round(log1p(uniq(name, modem)) * 20) FROM labels WHERE dataset = {dataset:String})"""
        return " ".join(map(str, self._engine.read(sql, {"dataset": dataset, "modem": MODEM})[0]))

    def read(self, dataset: str, periods: range, basis: str) -> dict[int, str]:
        """The JSON of those that are kept."""
        sql = f"""SELECT period, argMax(incidents, searched) FROM {_TABLE} WHERE {_BETWEEN}
                  AND basis = {{basis:String}} GROUP BY period"""
        return {period: text for period, text in self._engine.read(sql, _values(dataset, periods) | {"basis": basis})}

    @contextmanager
    def searching(self, dataset: str, basis: str, changes_seen: int) -> Iterator[dict[int, str]]:
        """Keeps what is put in the dict, but for periods that have changed since the searcher last looked."""
        found: dict[int, str] = {}
        yield found
        with self._lock:
            if (unseen := self.changes - changes_seen) > len(self._latest):
                return
            stale = {periods for name, periods in islice(reversed(self._latest), unseen) if name == dataset}
            same = {"dataset": dataset, "basis": basis, "searched": time.time_ns()}
            sound = (period for period in found if not any(period in periods for periods in stale))
            if rows := [same | {"period": period, "incidents": found[period]} for period in sound]:
                self._engine.insert(_TABLE, pa.Table.from_pylist(rows))

    def forget(self, dataset: str) -> None:
        self._forget([(dataset, range(2**31))])

    @contextmanager
    def inserting(self, table: str, rows: pa.Table) -> Iterator[None]:
        times = rows["ts"].cast(pa.int64()) if table in _SOURCES else pa.array([], pa.int64())
        first, last = pc.min_max(times.filter(pc.greater(times, 0))).as_py().values()
        with self._changing([_change(rows["dataset"][0].as_py(), first, last)] if first else []):
            yield

    @contextmanager
    def altering(self, table: str, change: str, values: Mapping[str, Any]) -> Iterator[None]:
        spans = []
        if table in _SOURCES:
            rows = change.partition("WHERE ")[2] or "1"  # a change with no condition may touch any row
            sql = f"""SELECT dataset, toUnixTimestamp64Milli(min(ts)), toUnixTimestamp64Milli(max(ts))
                      FROM {_SOURCES[table]} WHERE {rows} GROUP BY dataset"""
            spans = list(self._engine.read(sql, values))
        with self._changing([_change(*span) for span in spans]):
            yield

    @contextmanager
    def _changing(self, changes: list[_Change]) -> Iterator[None]:
        """Before, in case of a crash, and after, in case of a search that ran meanwhile."""
        self._forget(changes)
        try:
            yield
        finally:
            self._forget(changes)

    def _forget(self, changes: list[_Change]) -> None:
        for dataset, periods in changes:
            with self._lock:
                self.changes += 1
                self._latest.append((dataset, periods))
                if self._engine.read(f"SELECT 1 FROM {_TABLE} WHERE {_BETWEEN} LIMIT 1", _values(dataset, periods)):
                    self._engine.alter(_TABLE, f"DELETE WHERE {_BETWEEN}", _values(dataset, periods))


def _change(dataset: str, first: int, last: int) -> _Change:
    return dataset, range(first // _PERIOD_MS - 1, last // _PERIOD_MS + 2 + _BASELINE_PERIODS)


def _values(dataset: str, periods: range) -> dict[str, Any]:
    return {"dataset": dataset, "first": periods.start, "last": periods.stop - 1}
