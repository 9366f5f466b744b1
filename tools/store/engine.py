"""Connections to ClickHouse, and its errors in an operator's words."""

import errno
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import IO, Any, Protocol, TypeVar, cast

import pyarrow as pa
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ClickHouseError, OperationalError

from config.errors import UserError
from tools.store.locations import Location
from tools.store.long_lists import with_long_lists_packed

T = TypeVar("T")

RETRY_DELAYS = (0.2, 1, 3)
_DISK_FULL = "The disk is full. Free some space and try again; what was stored before is safe."
_REFUSED = "The ClickHouse server refused the user or password. Check MODEMBOT_CLICKHOUSE_URL."
_REMEDIES = {
    "81": "The ClickHouse server has no such database. Create it, or check MODEMBOT_CLICKHOUSE_URL.",
    "159": "That took longer than the time limit for one query. Narrow it, or raise MODEMBOT_QUERY_TIMEOUT.",
    "194": _REFUSED,
    "241": "That needed more memory than the log store may use. Narrow it, or raise MODEMBOT_STORE_MEMORY_MB.",
    "243": _DISK_FULL,
    "516": _REFUSED,
}
# Network errors, too many queries or parts, a read-only replica, no quorum, no Keeper.
_PASSING_FAULTS = {"202", "209", "210", "242", "252", "279", "285", "286", "319", "999"}
_WRITER_SETTINGS: dict[str, int | str] = {"async_insert": 0, "mutations_sync": 2, "optimize_on_insert": 0}
_EXPORT_SETTINGS: dict[str, int | str] = {"max_threads": 1, "max_block_size": 8192, "readonly": 1}


class StoreError(UserError):
    pass


class StoreUnavailableError(StoreError):
    """It may work in a moment. A write that failed in this way may have been stored, or partly stored."""


class Observer(Protocol):
    """Keeps something that is derived from the tables in step with them."""

    def inserting(self, table: str, rows: pa.Table) -> AbstractContextManager[None]: ...

    def altering(self, table: str, change: str, values: Mapping[str, Any]) -> AbstractContextManager[None]: ...


def shard_of(table: str) -> str:
    """The table that holds a node's own rows, on a cluster."""
    return "events_shard" if table == "events" else table


def with_retries(work: Callable[[], T]) -> T:
    for delay in RETRY_DELAYS:
        try:
            return work()
        except StoreUnavailableError:
            time.sleep(delay)
    return work()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:  # an insert is staged in a temporary file
        raise StoreError(_DISK_FULL if error.errno == errno.ENOSPC else f"The log store failed: {error}") from error
    except ClickHouseError as error:
        found = re.search(r"Code: (\d+)", str(error))
        code = found[1] if found else ""
        if remedy := _DISK_FULL if "No space left" in str(error) else _REMEDIES.get(code):
            raise StoreError(remedy) from error
        if code in _PASSING_FAULTS or (isinstance(error, OperationalError) and not code):
            cause = str(error).partition("\n")[0][:300]
            raise StoreUnavailableError(
                f"The ClickHouse server is not available ({cause}). Check it, and MODEMBOT_CLICKHOUSE_URL."
            ) from error
        raise StoreError(f"The log store failed: {error}") from error


class Engine:
    """One writer for the life of the process, and a read-only client for each reader at work.

    A shared client would make a quick query wait for a slow one.
    """

    def __init__(self, location: Location, *, query_memory_mb: int, query_timeout: int) -> None:
        self.cluster = location.cluster
        self.observer: Observer | None = None
        self._location = location
        self._reader_settings: dict[str, int | str] = {
            "max_execution_time": query_timeout,
            "max_memory_usage": query_memory_mb << 20,
            "prefer_column_name_to_alias": 1,
            "readonly": 1,
        }
        self._idle_readers: list[Client] = []
        self._write_lock = threading.Lock()
        with _explained():
            self._writer = location.connect(_WRITER_SETTINGS)

    def read(self, sql: str, values: Mapping[str, Any] | None = None) -> Sequence[Sequence[Any]]:
        sql, values = with_long_lists_packed(sql, values or {})
        return self._with_reader(lambda reader: reader.query(sql, values).result_rows)

    def read_arrow(self, sql: str, values: Mapping[str, Any] | None = None) -> pa.Table:
        sql, values = with_long_lists_packed(sql, values or {})
        return self._with_reader(lambda reader: reader.query_arrow(sql, values, use_strings=True))

    def command(self, sql: str, values: Mapping[str, Any] | None = None) -> None:
        with self._write_lock, _explained():
            self._writer.command(sql, parameters=dict(values or {}))

    def alter(self, table: str, change: str, values: Mapping[str, Any] | None = None) -> None:
        target = f"{shard_of(table)} ON CLUSTER `{self.cluster}`" if self.cluster else table
        with self.observer.altering(table, change, values or {}) if self.observer else nullcontext():
            self.command(f"ALTER TABLE {target} {change}", values)

    def insert(self, table: str, rows: pa.Table) -> None:
        with self.observer.inserting(table, rows) if self.observer else nullcontext(), self._write_lock, _explained():
            self._writer.insert_arrow(table, rows)

    @contextmanager
    def export(self, table: str) -> Iterator[IO[bytes]]:
        """The table as JSON Lines, as it was at the first read. The embedded engine can't stream Arrow."""
        with (
            _explained(),
            closing(self._location.connect(_EXPORT_SETTINGS)) as client,
            client.raw_stream(f"SELECT * FROM {table}", fmt="JSONEachRow") as stream,
        ):
            yield cast(IO[bytes], stream)

    def insert_json_lines(self, table: str, lines: bytes) -> None:
        settings = {"max_partitions_per_insert_block": 0, "input_format_skip_unknown_fields": 0}
        with self._write_lock, _explained():
            self._writer.raw_insert(table, insert_block=lines, fmt="JSONEachRow", settings=settings)

    def close(self) -> None:
        for client in (*self._idle_readers, self._writer):
            client.close()

    def _with_reader(self, query: Callable[[Client], T]) -> T:
        def attempt() -> T:
            with _explained():
                try:
                    reader = self._idle_readers.pop()
                except IndexError:
                    reader = self._location.connect(self._reader_settings)
                try:
                    return query(reader)
                finally:
                    self._idle_readers.append(reader)

        return with_retries(attempt)
