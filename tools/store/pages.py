"""Reading stored rows back whole, a bounded page at a time and in the order in which they lie."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from tools.store.engine import Engine
from tools.store.rows import ROW_SCHEMA

PAGE_ROWS = 50_000

_SCHEMA = ROW_SCHEMA.append(pa.field("source", pa.string()))
_COLUMNS = ", ".join("toUnixTimestamp64Milli(ts) AS ts" if name == "ts" else name for name in _SCHEMA.names)


def pages_of(engine: Engine, dataset: str, *, unless_catalogue: str = "") -> Iterator[pa.Table]:
    """Each row comes with its source."""
    rows = "FROM events WHERE dataset = {dataset:String} AND catalogue != {catalogue:String}"
    values: dict[str, Any] = {"dataset": dataset, "catalogue": unless_catalogue}
    sql = f"""SELECT {_COLUMNS} {rows} AND cm_mac BETWEEN {{first:String}} AND {{last:String}}
              AND fingerprint % {{pieces:UInt64}} = {{piece:UInt64}}"""
    sizes = engine.read_arrow(f"SELECT cm_mac, count() {rows} GROUP BY cm_mac ORDER BY cm_mac", values)
    for first, last, size in _runs(sizes):
        pieces = max(1, size // PAGE_ROWS)  # one modem, or the lines of none, may fill many pages
        for piece in range(pieces):
            page = engine.read_arrow(sql, values | {"first": first, "last": last, "pieces": pieces, "piece": piece})
            if len(page):
                yield page.cast(_SCHEMA)


def _runs(sizes: pa.Table) -> Iterator[tuple[str, str, int]]:
    """The first and last of some modems that have about a page of rows between them, and how many."""
    first, last, total = None, "", 0
    for batch in sizes.to_batches(PAGE_ROWS):
        for last, size in zip(*batch.to_pydict().values(), strict=True):
            first, total = last if first is None else first, total + size
            if total >= PAGE_ROWS:
                yield first, last, total
                first, total = None, 0
    if first is not None:
        yield first, last, total
