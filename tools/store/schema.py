"""The log store's tables. Each migration makes a list of statements that are safe to run again after a crash."""

from typing import NamedTuple

from config.errors import UserError
from tools.store.engine import Engine, shard_of

_DURABLE = "fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1"
_LEAN = "auto_statistics_types = '', string_serialization_version = 'single_stream'"  # less to write, and to open
_TIME = "DateTime64(3, 'UTC')"
_SEEN = f"first_seen SimpleAggregateFunction(min, {_TIME}), last_seen SimpleAggregateFunction(max, {_TIME})"
_SMALL_BLOCKS = "index_granularity = 512, min_compress_block_size = 16384"  # a look-up decompresses little


class _Table(NamedTuple):
    name: str
    columns: str
    engine: str
    layout: str
    settings: str = _SMALL_BLOCKS


_VERSIONS = _Table("versions", "version UInt32", "MergeTree", "ORDER BY version")

# A modem's lines lie together. The narrow copy `by_kind` serves what is asked of a whole fleet: a kind, or a period.
# `cm_number` is the modem again, because grouping by a number is three times as fast.
_EVENTS = _Table(
    "events",
    f"""dataset LowCardinality(String),
        source LowCardinality(String),
        position UInt64 CODEC(T64),
        batch_id UInt64,
        fingerprint UInt64 CODEC(NONE),
        occurrence UInt32,
        catalogue LowCardinality(String),
        ts {_TIME} CODEC(T64),
        dated Bool,
        parsed Bool,
        repeats UInt32,
        severity LowCardinality(String),
        event_id UInt32,
        kind LowCardinality(String),
        cm_mac String,
        cm_number UInt64 MATERIALIZED MACStringToNum(cm_mac) CODEC(T64),
        entities Map(LowCardinality(String), Array(String)),
        fields Map(LowCardinality(String), String),
        message String,
        raw String CODEC(ZSTD),
        PROJECTION by_kind (
            SELECT dataset, kind, ts, dated, severity, event_id, cm_mac, cm_number, repeats,
                   batch_id, fingerprint, occurrence
            ORDER BY dataset, kind, ts
        )""",
    "MergeTree",
    "PARTITION BY toYYYYMM(ts) ORDER BY (dataset, cm_mac, ts)",
    "index_granularity = 1024",
)
# These only summarise `events`. They hold nothing but minima and maxima, so that a batch which is stored again after
# a crash changes nothing in them.
_NAMES = _Table(
    "names",
    "dataset LowCardinality(String), entity_type LowCardinality(String), name String, catalogue LowCardinality(String)",
    "ReplacingMergeTree",
    "ORDER BY (dataset, name, entity_type, catalogue)",
)
_LINKS = _Table(
    "links",
    f"""dataset LowCardinality(String), child_type LowCardinality(String), parent_type LowCardinality(String),
        child String, parent String, catalogue LowCardinality(String), {_SEEN}""",
    "AggregatingMergeTree",
    "ORDER BY (dataset, child_type, parent_type, child, parent, catalogue)",
)
_COVERAGE = _Table(
    "coverage",
    f"""dataset LowCardinality(String), catalogue LowCardinality(String), severity LowCardinality(String),
        dated Bool, without_modem Bool, ip_without_mac Bool, {_SEEN}""",
    "AggregatingMergeTree",
    "ORDER BY (dataset, catalogue, severity, dated, without_modem, ip_without_mac)",
)


def _create(table: _Table, cluster: str | None) -> list[str]:
    """On a cluster, events are sharded by modem. Every node has all of the other tables, so that joins stay local."""
    layout = f"{table.layout} SETTINGS {table.settings}, {_LEAN}, {_DURABLE}"
    if not cluster:
        return [f"CREATE TABLE IF NOT EXISTS {table.name} ({table.columns}) ENGINE = {table.engine} {layout}"]

    def replicated(name: str, group: str) -> str:
        path = f"/clickhouse/tables/{{database}}/{name}/{group}"
        engine = f"Replicated{table.engine}('{path}', '{{shard}}-{{replica}}')"
        return f"CREATE TABLE IF NOT EXISTS {name} ON CLUSTER `{cluster}` ({table.columns}) ENGINE = {engine} {layout}"

    shard = shard_of(table.name)
    if shard == table.name:
        return [replicated(table.name, "all")]
    whole = f"Distributed(`{cluster}`, currentDatabase(), {shard}, cityHash64(cm_mac))"
    spread = f"CREATE TABLE IF NOT EXISTS {table.name} ON CLUSTER `{cluster}` AS {shard} ENGINE = {whole}"
    return [replicated(shard, "{shard}"), spread]


def _first_layout(cluster: str | None) -> list[str]:
    return [statement for table in (_EVENTS, _NAMES, _LINKS, _COVERAGE) for statement in _create(table, cluster)]


MIGRATIONS = (_first_layout,)
TABLES = (_NAMES.name, _LINKS.name, _COVERAGE.name, _EVENTS.name)


def migrate(engine: Engine) -> None:
    for statement in _create(_VERSIONS, engine.cluster):
        engine.command(statement)
    stored = engine.read("SELECT max(version) FROM versions")[0][0]
    if stored > len(MIGRATIONS):
        raise UserError("The log store was written by a newer modembot. Upgrade modembot to open it.")
    for version, migration in enumerate(MIGRATIONS[stored:], start=stored + 1):
        for statement in migration(engine.cluster):
            engine.command(statement)
        engine.command("INSERT INTO versions SELECT {version:UInt32}", {"version": version})
