"""The newest that polls and lines say of each modem, up to a moment.

Each frame is indexed by the MAC as a number. Its times are Unix seconds, and NaN where there is none.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime, timedelta

import pandas as pd
import pyarrow as pa

from config.knowledge import MODEM
from tools.query.model import Is, Select
from tools.query.values import Window
from tools.store.bindings import Bindings
from tools.store.dataset import Dataset
from tools.store.frames import as_frame
from tools.store.readings import LEVELS, OFFLINE, ONLINE
from tools.store.rows import milliseconds
from tools.store.statement import Statement

RECENT = timedelta(hours=1)  # before the newest poll: most modems need no older evidence

_NUMBER = "MACStringToNum(cm_mac)"
_TICK = timedelta(milliseconds=1)
_TURNS_AT_ONCE = 10_000  # modems, all of whose times are in memory

Modems = Collection[str] | None  # None is all of them


def known_modems(data: Dataset, modems: Modems) -> pd.DataFrame:
    bindings = Bindings(data.name)
    sql = f"""SELECT number, lower(MACNumToString(number)) FROM (
                  SELECT DISTINCT MACStringToNum(name) AS number FROM names WHERE {bindings.in_dataset}
                  AND entity_type = {bindings.bind(MODEM)} {_only(bindings, modems, "name")})"""
    return _by_number(data, sql, bindings, {MODEM: pa.string()})


def polled_states(data: Dataset, moment: datetime, modems: Modems) -> pd.DataFrame:
    """When each was last polled `online`, `offline`, in `partial` or `full` service, or with levels but no state."""
    bindings = Bindings(data.name)
    online = f"state = {bindings.bind(ONLINE)}"
    tests = {
        ONLINE: online,
        OFFLINE: f"state = {bindings.bind(OFFLINE)}",
        "partial": "partial_service",
        "full": "NOT partial_service",
        "measured": f"mac_state IS NULL AND coalesce({', '.join(LEVELS)}) IS NOT NULL",
    }
    sql = f"""SELECT {_NUMBER} AS number, ifNull(argMax(mac_state, ts), ''), {_latest(tests, "ts")}
              FROM {_polls(data, bindings, moment, modems, online)} GROUP BY number"""
    return _by_number(data, sql, bindings, {"mac_state": pa.string()} | dict.fromkeys(tests, pa.float64()))


def polled_level(data: Dataset, level: str, moment: datetime, modems: Modems) -> pd.DataFrame:
    """The `low` and the `high` among a modem's channels, at the `time` of its last poll that had this level."""
    assert level in LEVELS
    bindings, reported = Bindings(data.name), f"{level} IS NOT NULL"
    low, high, grouping = (f"min({level})", f"max({level})", "GROUP BY number, ts")
    if not data.polls.has_channels:  # so a poll is one row, and grouping twice would only be slow
        low, high, grouping = level, level, ""
    sql = f"""SELECT number, argMax(low, ts), argMax(high, ts), {_seconds("max(ts)")}
              FROM (SELECT {_NUMBER} AS number, ts, assumeNotNull({low}) AS low, assumeNotNull({high}) AS high
                    FROM {_polls(data, bindings, moment, modems, reported)} WHERE {reported} {grouping})
              GROUP BY number"""
    return _by_number(data, sql, bindings, dict.fromkeys(("low", "high", "time"), pa.float64()))


def last_lines(
    data: Dataset, kinds: Mapping[str, Sequence[str]], start: datetime | None, moment: datetime, modems: Modems
) -> pd.DataFrame:
    """When each last logged anything (`heard`), and a line of each of these sets of kinds."""
    statement = _lines(data, start, moment, modems)
    tests = {name: f"line.kind IN {statement.bind(of)}" for name, of in kinds.items()} | {"heard": "true"}
    sql = f"""SELECT line.modem_number AS number, {_latest(tests, "line.ts")} {statement.source()}
              AND line.modem_number != 0 GROUP BY number"""
    return _by_number(data, sql, statement.bindings, dict.fromkeys(tests, pa.float64()))


def turns(
    data: Dataset,
    up: Sequence[str],
    down: Sequence[str],
    start: datetime | None,
    moment: datetime,
    modems: Sequence[str],
) -> pd.DataFrame:
    """When each `came_up` after it was last down and `went_down` after it was last up, and whether it ever was.

    `up` and `down` are the kinds of line that count beside the polls.
    """
    frames = []
    for first in range(0, max(len(modems), 1), _TURNS_AT_ONCE):
        some = modems[first : first + _TURNS_AT_ONCE]
        statement = _lines(data, start, moment, some)
        bindings, bind = statement.bindings, statement.bind
        sql = f"""
            SELECT number, nullIf(arrayMin(arrayFilter(time -> time > last_down, ups)), 0),
                   nullIf(arrayMin(arrayFilter(time -> time >= last_up, downs)), 0), last_up > 0, last_down > 0
            FROM (SELECT number, groupArrayIf(time, is_up) AS ups, groupArrayIf(time, NOT is_up) AS downs,
                         maxIf(time, is_up) AS last_up, maxIf(time, NOT is_up) AS last_down
                  FROM (SELECT {_NUMBER} AS number, {_seconds("ts")} AS time,
                               toUInt8(assumeNotNull(state = {bind(ONLINE)})) AS is_up
                        FROM readings WHERE {bindings.in_dataset} {_only(bindings, some)} AND state IS NOT NULL
                        AND ts BETWEEN {bindings.time(milliseconds(start))} AND {bindings.time(milliseconds(moment))}
                        UNION ALL
                        SELECT line.modem_number, {_seconds("line.ts")}, toUInt8(line.kind IN {bind(up)})
                        {statement.source()} AND line.kind IN {bind((*up, *down))})
                  GROUP BY number)"""
        types = dict.fromkeys(("came_up", "went_down", "was_up", "was_down"), pa.float64())
        frames.append(_by_number(data, sql, bindings, types))
    return pd.concat(frames)


def _polls(data: Dataset, bindings: Bindings, moment: datetime, modems: Modems, enough: str) -> str:
    """Rows that hold each modem's newest. Older ones are read only for a modem with no recent row that is `enough`."""
    own = f"{bindings.in_dataset} {_only(bindings, modems)}"
    if not data.polls.last or data.polls.last <= moment:
        return f"(SELECT * FROM latest_readings WHERE {own})"
    start, end = (bindings.time(milliseconds(edge)) for edge in (moment - RECENT, moment))
    recent = f"readings WHERE {own} AND ts > {start} AND ts <= {end}"
    return f"""(SELECT * FROM {recent} UNION ALL
                SELECT * FROM readings WHERE {own} AND ts <= {start} AND cm_mac GLOBAL IN (
                    SELECT cm_mac FROM latest_readings WHERE {own}
                    AND cm_mac GLOBAL NOT IN (SELECT cm_mac FROM {recent} AND {enough})))"""


def _lines(data: Dataset, start: datetime | None, moment: datetime, modems: Modems) -> Statement:
    whose = () if modems is None else (Is(MODEM, tuple(modems)),)
    return Statement(data, Select(whose).during(Window(start=start, end=moment + _TICK)))


def _only(bindings: Bindings, modems: Modems, column: str = "cm_mac") -> str:
    return "" if modems is None else f"AND {column} IN {bindings.bind(modems)}"


def _latest(tests: Mapping[str, str], time: str) -> str:
    return ", ".join(f"nullIf({_seconds(f'maxIf({time}, ifNull({test}, false))')}, 0)" for test in tests.values())


def _seconds(time: str) -> str:
    return f"toUnixTimestamp64Milli({time}) / 1000"


def _by_number(data: Dataset, sql: str, bindings: Bindings, types: Mapping[str, pa.DataType]) -> pd.DataFrame:
    return as_frame(data.read_arrow(sql, bindings.values), {"number": pa.int64(), **types}).set_index("number")
