"""The fields and labels that a dataset has, from a small table of each one's values.

It keeps one value more than is shown, which tells that there are more, and beyond those the first that is no number.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import pyarrow as pa
import pyarrow.compute as pc

from config.knowledge import Knowledge
from tools.query.catalogue import Discovered
from tools.query.keys import FIELD, LABEL
from tools.store.bindings import Bindings
from tools.store.engine import Engine
from tools.store.labels import is_self_label
from tools.store.summaries import constant

MOST_VALUES = 500
MOST_FIELDS = 1000  # JSON that has ids for keys would never stop adding them

_NUMBER = r"^(?:[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)|0[xX][0-9a-fA-F]+)$"
_MOST_DATASETS_REMEMBERED = 20


def discover(engine: Engine, dataset: str) -> list[Discovered]:
    return [
        Discovered(key, known.is_number, tuple(sorted(known.values)[:MOST_VALUES]), known.is_full)
        for key, known in _stored(engine, dataset).items()
    ]


@dataclass
class _Known:
    values: set[str] = field(default_factory=set)
    has_text: bool = False

    @property
    def is_number(self) -> bool:
        return bool(self.values) and not self.has_text

    @property
    def is_full(self) -> bool:
        return len(self.values) > MOST_VALUES

    def take(self, distinct: pa.Array) -> list[str]:
        """Adds those of the values that tell something new, and returns them."""
        new = [text for text in distinct[: 2 * MOST_VALUES + 3].to_pylist() if text and text not in self.values]
        new = new[: max(0, MOST_VALUES + 1 - len(self.values))]
        if not self.has_text:
            texts = distinct.filter(pc.invert(pc.match_substring_regex(distinct, f"{_NUMBER}|^$")))
            self.has_text = len(texts) > 0
            if self.has_text and all(re.match(_NUMBER, text) for text in new):
                new.append(texts[0].as_py())
        self.values.update(new)
        return new


def _stored(engine: Engine, dataset: str) -> dict[str, _Known]:
    bindings = Bindings(dataset)
    sql = f"""SELECT key, groupUniqArrayIf(value, value != ''),
                     max(value != '' AND NOT match(value, {bindings.bind(_NUMBER)}))
              FROM column_values WHERE {bindings.in_dataset} GROUP BY key ORDER BY key"""
    return {key: _Known(set(values), bool(has_text)) for key, values, has_text in engine.read(sql, bindings.values)}


class ColumnValues:
    """Writes that table, for one writer at a time. It remembers what is there, so most batches write nothing."""

    def __init__(self, engine: Engine, knowledge: Knowledge) -> None:
        self._engine = engine
        self._knowledge = knowledge
        self._known: dict[str, dict[str, _Known]] = {}

    def add(self, dataset: str, columns: Mapping[str, Callable[[], pa.Array]]) -> None:
        """Each column gives its distinct values when asked, which one that has nothing more to tell is not."""
        if len(self._known) > _MOST_DATASETS_REMEMBERED:
            self.forget()
        remembered = self._known.pop(dataset, None)  # until the table is sure to agree with it
        known = _stored(self._engine, dataset) if remembered is None else remembered
        rows: list[tuple[str, str]] = []
        for key, distinct in columns.items():
            if key not in known:
                if len(known) >= MOST_FIELDS and key.startswith(FIELD):
                    continue
                known[key] = _Known()
                rows.append((key, ""))
            if not (known[key].is_full and known[key].has_text):
                rows += [(key, value) for value in known[key].take(distinct())]
        if rows:
            keys, values = zip(*rows, strict=True)
            added = {"dataset": constant(dataset, len(rows)), "key": keys, "value": values}
            self._engine.insert("column_values", pa.table(added))
        self._known[dataset] = known

    def rebuild_fields(self, dataset: str, since: int = 0) -> None:
        """From the lines that have no time, or one from `since` on, in milliseconds."""
        bindings = Bindings(dataset)
        pairs = f"""SELECT name, value FROM events ARRAY JOIN mapKeys(fields) AS name, mapValues(fields) AS value
                    WHERE {bindings.in_dataset} AND (NOT dated OR ts >= {bindings.time(since)})
                    AND NOT {is_self_label(bindings, "name", self._knowledge)}"""
        self._replace(dataset, bindings, FIELD, pairs)

    def rebuild_labels(self, dataset: str) -> None:
        bindings = Bindings(dataset)
        pairs = f"SELECT label AS name, value FROM labels FINAL WHERE {bindings.in_dataset}"
        self._replace(dataset, bindings, LABEL, pairs)

    def forget(self) -> None:
        self._known.clear()

    def _replace(self, dataset: str, bindings: Bindings, prefix: str, pairs: str) -> None:
        """The new rows go in before the old ones go out, so that a question meanwhile still finds its columns."""
        self.forget()
        bind = bindings.bind
        own = f"{bindings.in_dataset} AND startsWith(key, {bind(prefix)})"
        sql = f"SELECT count(), max(generation) + 1 FROM column_values WHERE {own}"
        old, generation = self._engine.read(sql, bindings.values)[0]
        summary = f"""SELECT name, groupUniqArrayIf({MOST_VALUES + 1})(value, value != '') AS sample,
                             anyIf(value, value != '' AND NOT match(value, {bind(_NUMBER)})) AS text
                      FROM ({pairs}) GROUP BY name ORDER BY count() DESC LIMIT {MOST_FIELDS}"""
        sql = f"""INSERT INTO column_values (dataset, key, value, generation)
                  SELECT {bind(dataset)}, concat({bind(prefix)}, name),
                         arrayJoin(arrayDistinct(arrayPushBack(sample, text))), {bind(generation)} FROM ({summary})"""
        self._engine.command(sql, bindings.values)
        if old:
            self._engine.alter(
                "column_values", f"DELETE WHERE {own} AND generation < {bind(generation)}", bindings.values
            )
