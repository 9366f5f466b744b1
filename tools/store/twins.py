"""The stored twins of new rows: those with the same fingerprint and occurrence number."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from tools.store.engine import Engine

FEW_ROWS = 20_000

_ZONE_SPREAD = 26 * 3_600_000  # the same line, read in another time zone, is stored at most this far away
_END_OF_TIME = 2**42
_PAGE_ROWS = 2_000_000
_CHANGED_AT_ONCE = 2000
_KEY = "concat(toString(fingerprint), '.', toString(occurrence))"
_LISTED = (
    f"dataset = {{dataset:String}} AND fingerprint IN {{prints:Array(UInt64)}} AND {_KEY} IN {{keys:Array(String)}}"
)
_TWINS = pa.schema({"index": pa.int64(), "repeats": pa.uint32(), "ts": pa.int64()})


def twins_of(engine: Engine, dataset: str, rows: pa.Table, ignoring: Collection[int], *, anywhen: bool) -> pa.Table:
    """The index of each row that has one, and the twin's repeats and time. The batches in `ignoring` are skipped."""
    keys = ["fingerprint", "occurrence"]
    indexed = rows.select(keys).append_column("index", pa.array(np.arange(len(rows))))
    found = [
        page.join(indexed, keys, join_type="inner", use_threads=False).select(_TWINS.names).cast(_TWINS)
        for page in _candidates(engine, dataset, rows, ignoring, anywhen)
        if len(page)
    ]
    return pa.concat_tables([_TWINS.empty_table(), *found])


def raise_repeats(engine: Engine, dataset: str, rows: pa.Table) -> None:
    change = f"UPDATE repeats = {{repeats:Array(UInt32)}}[indexOf({{keys:Array(String)}}, {_KEY})] WHERE {_LISTED}"
    for values in _listed(dataset, rows):
        engine.alter("events", change, values)


def remove_twins(engine: Engine, dataset: str, rows: pa.Table) -> None:
    for values in _listed(dataset, rows):
        engine.alter("events", f"DELETE WHERE {_LISTED}", values)


def _candidates(
    engine: Engine, dataset: str, rows: pa.Table, ignoring: Collection[int], anywhen: bool
) -> Iterator[pa.Table]:
    times = rows["ts"].to_numpy()
    dated = times[times != 0]
    start, end = (int(dated.min()) - _ZONE_SPREAD, int(dated.max()) + _ZONE_SPREAD) if len(dated) else (0, 0)
    source = """FROM events WHERE dataset = {dataset:String} AND batch_id NOT IN {ignored:Array(UInt64)}
        AND (ts BETWEEN fromUnixTimestamp64Milli({start:Int64}) AND fromUnixTimestamp64Milli({end:Int64})
             OR ({undated:Bool} AND ts = toDateTime64(0, 3)))"""
    values = {
        "dataset": dataset,
        "ignored": list(ignoring),
        "start": 0 if anywhen else start,
        "end": _END_OF_TIME if anywhen else end,
        "undated": len(dated) < len(times),
    }
    found = f"SELECT fingerprint, occurrence, repeats, toUnixTimestamp64Milli(ts) AS ts {source}"
    if len(rows) <= FEW_ROWS:
        sql = f"{found} AND fingerprint IN {{wanted:Array(UInt64)}}"
        yield engine.read_arrow(sql, values | {"wanted": rows["fingerprint"].to_pylist()})
        return
    pages = -(-engine.read(f"SELECT count() {source}", values)[0][0] // _PAGE_ROWS)
    for page in range(pages):
        sql = f"{found} AND fingerprint % {{pages:UInt64}} = {{page:UInt64}}"
        yield engine.read_arrow(sql, values | {"pages": pages, "page": page})


def _listed(dataset: str, rows: pa.Table) -> Iterator[dict[str, Any]]:
    for piece in rows.select(["fingerprint", "occurrence", "repeats"]).to_batches(_CHANGED_AT_ONCE):
        prints, occurrences, repeats = piece.to_pydict().values()
        if keys := [f"{print_}.{occurrence}" for print_, occurrence in zip(prints, occurrences, strict=True)]:
            yield {"dataset": dataset, "prints": prints, "keys": keys, "repeats": repeats}
