"""The stored row."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import pyarrow as pa

from config.knowledge import MODEM, Severity

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # the time of a row that has none
_TIME = pa.timestamp("ms", "UTC")


def milliseconds(time: datetime | None) -> int:
    return (time - EPOCH) // timedelta(milliseconds=1) if time else 0


@dataclass(slots=True)
class Row:
    position: int
    fingerprint: int
    time: datetime | None
    parsed: bool
    repeats: int
    severity: Severity
    event_id: int
    kind: str
    entities: dict[str, list[str]]
    fields: dict[str, str]
    message: str
    raw: str
    occurrence: int = 1


class Link(NamedTuple):
    child_type: str
    child: str
    parent_type: str
    parent: str


@dataclass(frozen=True)
class Batch:
    id: int
    dataset: str
    source: str
    catalogue: str


def events_table(batch: Batch, rows: Sequence[Row]) -> pa.Table:
    def column(name: str, column_type: pa.DataType) -> pa.Array:
        return pa.array([getattr(row, name) for row in rows], column_type)

    return pa.table(
        {
            "dataset": pa.repeat(batch.dataset, len(rows)),
            "source": pa.repeat(batch.source, len(rows)),
            "catalogue": pa.repeat(batch.catalogue, len(rows)),
            "batch_id": pa.repeat(pa.scalar(batch.id, pa.uint64()), len(rows)),
            "ts": pa.array([milliseconds(row.time) for row in rows], _TIME),
            "dated": pa.array([row.time is not None for row in rows]),
            "cm_mac": pa.array([row.entities.get(MODEM, ("",))[0] for row in rows]),
            "parsed": column("parsed", pa.bool_()),
            "entities": column("entities", pa.map_(pa.string(), pa.list_(pa.string()))),
            "fields": column("fields", pa.map_(pa.string(), pa.string())),
            **{name: column(name, pa.uint64()) for name in ("position", "fingerprint")},
            **{name: column(name, pa.uint32()) for name in ("occurrence", "repeats", "event_id")},
            **{name: column(name, pa.string()) for name in ("severity", "kind", "message", "raw")},
        }
    )


def links_table(batch: Batch, seen: dict[Link, tuple[int, int]]) -> pa.Table:
    return pa.table(
        {
            "dataset": pa.repeat(batch.dataset, len(seen)),
            "catalogue": pa.repeat(batch.catalogue, len(seen)),
            **{name: pa.array([getattr(link, name) for link in seen]) for name in Link._fields},
            "first_seen": pa.array([first for first, _ in seen.values()], _TIME),
            "last_seen": pa.array([last for _, last in seen.values()], _TIME),
        }
    )
