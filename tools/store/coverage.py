"""What a dataset's lines span and carry."""

from dataclasses import dataclass
from datetime import datetime

from tools.store.engine import Engine


@dataclass(frozen=True)
class Coverage:
    first: datetime | None
    last: datetime | None
    severities: frozenset[str]
    catalogues: frozenset[str]
    has_undated: bool
    has_lines_without_modem: bool
    has_ip_without_mac: bool

    @property
    def is_empty(self) -> bool:
        return not self.catalogues


def coverage_of(engine: Engine, dataset: str) -> Coverage:
    sql = """SELECT minIfOrNull(first_seen, dated), maxIfOrNull(last_seen, dated), groupUniqArray(severity),
                    groupUniqArray(catalogue), max(NOT dated), max(without_modem), max(ip_without_mac)
             FROM coverage WHERE dataset = {dataset:String}"""
    first, last, severities, catalogues, *flags = engine.read(sql, {"dataset": dataset})[0]
    return Coverage(first, last, frozenset(severities), frozenset(catalogues), *map(bool, flags))


def narrow_coverage(engine: Engine, dataset: str) -> None:
    """After rows were removed, which may have been the oldest or the newest."""
    dated = "dataset = {dataset:String} AND dated"
    sql = f"SELECT toUnixTimestamp64Milli(min(ts)), toUnixTimestamp64Milli(max(ts)) FROM events WHERE {dated}"
    first, last = engine.read(sql, {"dataset": dataset})[0]
    edges = "fromUnixTimestamp64Milli({first:Int64}, 'UTC'), fromUnixTimestamp64Milli({last:Int64}, 'UTC')"
    change = f"UPDATE first_seen = clamp(first_seen, {edges}), last_seen = clamp(last_seen, {edges}) WHERE {dated}"
    engine.alter("coverage", change, {"dataset": dataset, "first": first, "last": last})
