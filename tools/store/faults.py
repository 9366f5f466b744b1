"""What the search for incidents reads, as arrays. A modem is its MAC as a number, and a time is a Unix minute."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from config.knowledge import MODEM
from tools.query.keys import KIND
from tools.query.model import Select, values_of
from tools.store.bindings import Bindings
from tools.store.column_sql import labels_in_one_spelling
from tools.store.dataset import Dataset
from tools.store.statement import Statement

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

HISTORY_HOURS = 64  # one bit each in a UInt64
_MODEM = "line.modem_number"
_MINUTE = "toUInt32(intDiv(toInt64(line.ts), 60))"  # narrow keys group faster
_HOUR = "intDiv(toInt64(line.ts), 3600)"


class Hits(NamedTuple):
    """One row for each modem, kind and minute. Modem 0 stands for lines that name none."""

    modem: Ints
    kind: Ints
    minute: Ints
    events: Ints


class History(NamedTuple):
    """One row for each modem and family of faults."""

    modem: Ints
    family: Ints
    hours: Ints  # that had a fault
    lines: Ints
    events: Ints


class Links(NamedTuple):
    modem: Ints
    place: Ints  # an index into `names`
    rank: Ints
    names: list[str]


def hits(data: Dataset, selection: Select) -> Hits:
    """A kind is an index into the selection's kinds."""
    statement = Statement(data, selection)
    kind = f"toUInt16(indexOf({statement.bind(values_of(KIND, selection.where))}, line.kind) - 1)"
    sql = f"SELECT {_MODEM}, {kind}, {_MINUTE}, sum(line.repeats) {statement.source()} GROUP BY 1, 2, 3"
    return Hits(*int_columns(data.read_arrow(sql, statement.values), 4))


def history(data: Dataset, selection: Select, families: Sequence[Sequence[str]]) -> History:
    """The selection's window must be no longer than HISTORY_HOURS."""
    statement = Statement(data, selection)
    family = " + ".join(f"{index} * (line.kind IN {statement.bind(kinds)})" for index, kinds in enumerate(families))
    hours = f"bitCount(groupBitOr(bitShiftLeft(toUInt64(1), toUInt8({_HOUR} % {statement.bind(HISTORY_HOURS)}))))"
    sql = f"SELECT {_MODEM}, {family}, {hours}, count(), sum(line.repeats) {statement.source()} GROUP BY 1, 2"
    return History(*int_columns(data.read_arrow(sql, statement.values), 5))


def hours_with_lines(data: Dataset, selection: Select) -> Ints:
    statement = Statement(data, selection)
    sql = f"SELECT {_HOUR} AS hour {statement.source()} GROUP BY hour ORDER BY hour"
    return int_columns(data.read_arrow(sql, statement.values), 1)[0]


def signs_of_health(data: Dataset, selection: Select, recoveries: Sequence[str]) -> tuple[Ints, Ints, Ints]:
    """Modem, minute, and whether it is a recovery: every recovery, and each modem's last other line."""
    statement = Statement(data, selection)
    is_recovery = f"line.kind IN {statement.bind(recoveries)}"
    sql = f"""SELECT {_MODEM}, max({_MINUTE}), max({is_recovery}) {statement.source()}
              GROUP BY 1, if({is_recovery}, {_MINUTE}, 0)"""
    modem, minute, recovered = int_columns(data.read_arrow(sql, statement.values), 3)
    return modem, minute, recovered


def every_modem(data: Dataset) -> Ints:
    sql = """SELECT MACStringToNum(name) FROM names WHERE dataset = {dataset:String} AND entity_type = {modem:String}"""
    return int_columns(data.read_arrow(sql, {"dataset": data.name, "modem": MODEM}), 1)[0]


def links_at(data: Dataset, place_type: str, time: datetime) -> Links:
    """At that time, a modem was in the place of its link of the highest rank."""
    return _links(data.placement.ranked_at(place_type, time))


def label_values(data: Dataset, label: str) -> Links:
    """As if each value were a place."""
    bindings = Bindings(data.name)
    sql = f"SELECT MACStringToNum(modem), spelled, 0 FROM {labels_in_one_spelling(bindings, label)}"
    return _links(data.read_arrow(sql, bindings.values))


def _links(table: pa.Table) -> Links:
    if not table.num_rows:
        none = np.empty(0, np.int64)
        return Links(none, none, none, [])
    places = pc.dictionary_encode(table.column(1).cast(pa.string()).combine_chunks())
    return Links(_ints(table.column(0)), _ints(places.indices), _ints(table.column(2)), places.dictionary.to_pylist())


def int_columns(table: pa.Table, width: int) -> list[Ints]:
    return [_ints(table.column(index)) if table.num_rows else np.empty(0, np.int64) for index in range(width)]


def _ints(column: pa.Array) -> Ints:
    return np.asarray(column.to_numpy(), dtype=np.int64)
