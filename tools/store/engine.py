"""Connections to the embedded ClickHouse engine."""

import fcntl
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import clickhouse_connect
import pyarrow as pa
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ClickHouseError

from config.errors import UserError

_REMEDIES = {
    "159": "That took longer than the time limit for one query. Narrow it, or raise MODEMBOT_QUERY_TIMEOUT.",
    "241": "That needed more memory than the log store may use. Narrow it, or raise MODEMBOT_STORE_MEMORY_MB.",
    "243": "The disk is full. Free some space and try again; what was stored before is safe.",
}
_WRITER_SETTINGS = {"async_insert": 0, "mutations_sync": 2}


class StoreError(UserError):
    pass


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ClickHouseError as error:
        code = re.search(r"Code: (\d+)", str(error))
        remedy = _REMEDIES["243"] if "No space left" in str(error) else _REMEDIES.get(code[1] if code else "")
        raise StoreError(remedy or f"The log store failed: {error}") from error


def _locked(path: Path) -> IO[str]:
    """The engine has a lock of its own, but prints its internals when it meets it."""
    file = path.open("a")
    try:
        fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        file.close()
        raise StoreError(
            "Another modembot process is using this data folder. Stop it, or use another --data-dir."
        ) from None
    return file


class Engine:
    """One writer for the life of the process, and a read-only client for each reader at work.

    A shared client would make a quick query wait for a slow one.
    """

    def __init__(self, path: Path, *, memory_mb: int, query_timeout: int) -> None:
        if "?" in str(path):  # the engine would read the rest as options, and store the logs somewhere else
            raise UserError("The data folder's path can't contain a question mark. Choose another with --data-dir.")
        self._path = path
        self._lock_file = _locked(path.with_suffix(".lock"))
        self._options = {"max_server_memory_usage": memory_mb << 20}
        self._reader_settings = {
            "max_execution_time": query_timeout,
            "max_memory_usage": memory_mb << 19,
            "prefer_column_name_to_alias": 1,
            "readonly": 1,
        }
        self._idle_readers: list[Client] = []
        self._write_lock = threading.Lock()
        with _explained():
            self._writer = self._connect(_WRITER_SETTINGS)

    def _connect(self, settings: dict[str, int]) -> Client:
        return clickhouse_connect.get_client(
            interface="chdb", path=str(self._path), chdb_options=self._options, settings=settings, tz_mode="aware"
        )

    def read(self, sql: str, values: Mapping[str, Any] | None = None) -> Sequence[Sequence[Any]]:
        with self._reader() as reader:
            return reader.query(sql, parameters=dict(values or {})).result_rows

    def read_arrow(self, sql: str, values: Mapping[str, Any] | None = None) -> pa.Table:
        with self._reader() as reader:
            return reader.query_arrow(sql, parameters=dict(values or {}), use_strings=True)

    @contextmanager
    def _reader(self) -> Iterator[Client]:
        with _explained():
            try:
                reader = self._idle_readers.pop()
            except IndexError:
                reader = self._connect(self._reader_settings)
            try:
                yield reader
            finally:
                self._idle_readers.append(reader)

    def command(self, sql: str, values: Mapping[str, Any] | None = None) -> None:
        with self._write_lock, _explained():
            self._writer.command(sql, parameters=dict(values or {}))

    def insert(self, table: str, rows: pa.Table) -> None:
        with self._write_lock, _explained():
            self._writer.insert_arrow(table, rows)

    def close(self) -> None:
        for client in (*self._idle_readers, self._writer):
            client.close()
        self._lock_file.close()
