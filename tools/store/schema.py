"""The log store's tables. Each migration is a list of statements that are safe to run again after a crash."""

from config.errors import UserError
from tools.store.engine import Engine

_DURABLE = "fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1"
_TIME = "DateTime64(3, 'UTC')"

# The tables after `events` only summarise it. They hold nothing but minima and maxima, so that a batch which is
# stored again after a crash changes nothing in them.
_FIRST_LAYOUT = (
    f"""CREATE TABLE IF NOT EXISTS events (
        dataset LowCardinality(String),
        source LowCardinality(String),
        position UInt64 CODEC(T64, LZ4),
        batch_id UInt64 CODEC(T64, LZ4),
        fingerprint UInt64,
        occurrence UInt32,
        catalogue LowCardinality(String),
        ts {_TIME} CODEC(Delta, LZ4),
        dated Bool,
        parsed Bool,
        repeats UInt32,
        severity LowCardinality(String),
        event_id UInt32,
        kind LowCardinality(String),
        cm_mac String,
        entities Map(LowCardinality(String), Array(String)),
        fields Map(LowCardinality(String), String) CODEC(ZSTD),
        message String CODEC(ZSTD),
        raw String CODEC(ZSTD)
    ) ENGINE = MergeTree PARTITION BY toYYYYMM(ts) ORDER BY (dataset, cm_mac, ts)
    SETTINGS index_granularity = 2048, {_DURABLE}""",
    f"""CREATE TABLE IF NOT EXISTS names (
        dataset LowCardinality(String),
        entity_type LowCardinality(String),
        name String,
        catalogue LowCardinality(String)
    ) ENGINE = ReplacingMergeTree ORDER BY (dataset, entity_type, name, catalogue)
    SETTINGS index_granularity = 1024, {_DURABLE}""",
    f"""CREATE TABLE IF NOT EXISTS links (
        dataset LowCardinality(String),
        child_type LowCardinality(String),
        parent_type LowCardinality(String),
        child String,
        parent String,
        catalogue LowCardinality(String),
        first_seen SimpleAggregateFunction(min, {_TIME}),
        last_seen SimpleAggregateFunction(max, {_TIME})
    ) ENGINE = AggregatingMergeTree ORDER BY (dataset, child_type, parent_type, child, parent, catalogue)
    SETTINGS index_granularity = 1024, {_DURABLE}""",
    f"""CREATE TABLE IF NOT EXISTS coverage (
        dataset LowCardinality(String),
        catalogue LowCardinality(String),
        severity LowCardinality(String),
        dated Bool,
        ip_without_mac Bool,
        first_seen SimpleAggregateFunction(min, {_TIME}),
        last_seen SimpleAggregateFunction(max, {_TIME})
    ) ENGINE = AggregatingMergeTree ORDER BY (dataset, catalogue, severity, dated, ip_without_mac)
    SETTINGS {_DURABLE}""",
    """CREATE MATERIALIZED VIEW IF NOT EXISTS names_of_events TO names AS
    SELECT DISTINCT dataset, catalogue, entity.1 AS entity_type, arrayJoin(entity.2) AS name
    FROM events ARRAY JOIN entities AS entity""",
    """CREATE MATERIALIZED VIEW IF NOT EXISTS coverage_of_events TO coverage AS
    SELECT dataset, catalogue, severity, dated, cm_mac = '' AND mapContains(entities, 'cm_ip') AS ip_without_mac,
           min(ts) AS first_seen, max(ts) AS last_seen
    FROM events GROUP BY ALL""",
)

MIGRATIONS = (_FIRST_LAYOUT,)


def migrate(engine: Engine) -> None:
    engine.command(
        f"CREATE TABLE IF NOT EXISTS versions (version UInt32) ENGINE = MergeTree ORDER BY version SETTINGS {_DURABLE}"
    )
    stored = engine.read("SELECT max(version) FROM versions")[0][0]
    if stored > len(MIGRATIONS):
        raise UserError("The log store was written by a newer modembot. Upgrade modembot to open it.")
    for version, statements in enumerate(MIGRATIONS[stored:], start=stored + 1):
        for statement in statements:
            engine.command(statement)
        engine.command("INSERT INTO versions SELECT {version:UInt32}", {"version": version})
