"""What a feed needs to know of the lines that it has stored."""

from collections.abc import Sequence

from tools.store.dataset import Dataset
from tools.store.rows import Row


def last_occurrences(data: Dataset, source: str, rows: Sequence[Row]) -> dict[int, int]:
    """For each of these rows' fingerprints, its highest occurrence number earlier in this source."""
    times = [row.ts for row in rows if row.ts]
    sql = """SELECT fingerprint, max(occurrence) FROM events
             WHERE dataset = {dataset:String} AND source = {source:String} AND position < {position:UInt64}
             AND (ts BETWEEN fromUnixTimestamp64Milli({start:Int64}) AND fromUnixTimestamp64Milli({end:Int64})
                  OR ({undated:Bool} AND ts = toDateTime64(0, 3)))
             AND fingerprint IN {fingerprints:Array(UInt64)} GROUP BY fingerprint"""
    values = {
        "dataset": data.name,
        "source": source,
        "position": rows[0].position,
        "start": min(times, default=0),
        "end": max(times, default=0),
        "undated": len(times) < len(rows),
        "fingerprints": list({row.fingerprint for row in rows}),
    }
    return {fingerprint: occurrence for fingerprint, occurrence in data.read(sql, values)}
