"""Every column that a dataset can be asked about: its entities, those declared in YAML, and those found at ingest."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import Literal, NamedTuple

from config.knowledge import ColumnSpec, Knowledge
from tools.query.keys import (
    FIELD,
    HOUR_OF_DAY,
    INCIDENT,
    LABEL,
    MAC_STATE,
    OF_EVERY_LINE,
    READING,
    STREET_OF,
    TIME,
    WEEKDAY,
    bucket_length,
)

_UNITS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_AN_ID = re.compile(r"(?:Id|ID|_id|Index|Code|_code|Port|_port)s?$")
_PERSONAL = ("account", "address", "serial", "phone", "customername")


class Discovered(NamedTuple):
    """A field or a label, as ingest found it."""

    key: str
    is_number: bool  # all of its values that are not empty
    values: tuple[str, ...]  # as they were written
    has_more_values: bool  # than are kept


@dataclass(frozen=True)
class Column:
    key: str
    name: str  # in a result's rows
    label: str
    plural: str
    type: Literal["name", "number", "time"] = "name"
    unit: str = ""
    aliases: tuple[str, ...] = ()
    values: tuple[str, ...] = ()  # all of them, or else a sample
    has_more_values: bool = True
    spec: ColumnSpec | None = None  # how it is read, if it is declared

    @property
    def has_an_id(self) -> bool:
        return bool(_AN_ID.search(self.name))

    @property
    def is_amount(self) -> bool:
        """Its numbers can be added up, as a channel's can't."""
        if self.spec:
            return bool(self.unit)
        return self.type == "number" and not self.has_an_id and not any(v.startswith("0x") for v in self.values)

    @property
    def is_level(self) -> bool:
        """A polled signal level, such as SNR, as against a counter or a state."""
        return self.key.startswith(READING) and self.spec is not None and self.spec.usual == "mean"

    @property
    def is_address(self) -> bool:
        return self.key.startswith(LABEL) and "address" in map(plain_name, (self.name, *self.aliases))

    @property
    def stands_for_modem(self) -> bool:
        """A label such as an account or an address, which few modems share."""
        names = {plain_name(name) for name in (self.name, *self.aliases)}
        return self.key.startswith(LABEL) and not names.isdisjoint(_PERSONAL)


def plain_name(name: str) -> str:
    """Names ignore letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def length_in_words(length: timedelta) -> str:
    """Such as "hour" or "15 minutes"."""
    seconds = int(length.total_seconds())
    unit, size = next((unit, size) for unit, size in _UNITS.items() if seconds % size == 0)
    return unit if seconds == size else f"{seconds // size} {unit}s"


class Catalogue:
    def __init__(
        self, knowledge: Knowledge, discovered: Iterable[Discovered] = (), mac_states: tuple[str, ...] = ()
    ) -> None:
        self.knowledge = knowledge
        self.discovered = {found.key: _discovered(found, knowledge) for found in discovered}
        self._columns = self.discovered | {column.key: column for column in _declared(knowledge)}
        self._columns[MAC_STATE] = replace(self._columns[MAC_STATE], values=mac_states)

    def __iter__(self) -> Iterator[Column]:
        return iter(self._columns.values())

    def __getitem__(self, key: str) -> Column:
        """A saved query may name a field that the logs have since lost. It is still a column, with no values."""
        if column := self._columns.get(key):
            return column
        if length := bucket_length(key):
            words = length_in_words(length)
            return Column(key, "time", words, f"periods of {words}" if " " in words else f"{words}s", "time")
        if key.startswith(LABEL + STREET_OF):
            return Column(key, "street", "street", "streets")
        return _discovered(Discovered(key, False, (), False), self.knowledge)

    @cached_property
    def labels(self) -> list[Column]:
        return [column for column in self if column.key.startswith(LABEL)]


def _declared(knowledge: Knowledge) -> Iterator[Column]:
    for name, entity in knowledge.entities.items():
        yield Column(name, name, entity.label, entity.plural)
    for name, spec in knowledge.columns.items():
        key = _key_of(name, spec)
        yield Column(
            key, name, spec.label, spec.plural, spec.type, spec.unit, tuple(spec.aliases), tuple(spec.values), spec=spec
        )


def _key_of(name: str, spec: ColumnSpec) -> str:
    if spec.table != "events":
        return {"readings": READING, "incidents": INCIDENT}[spec.table] + name
    return name if name in OF_EVERY_LINE else TIME + name if TIME + name in (HOUR_OF_DAY, WEEKDAY) else FIELD + name


def _discovered(found: Discovered, knowledge: Knowledge) -> Column:
    name = found.key.partition(":")[2] or found.key
    is_label = found.key.startswith(LABEL)
    synonyms = (names for names in knowledge.label_synonyms if plain_name(name) in map(plain_name, names))
    return Column(
        found.key,
        name,
        name,
        f"{name} values",
        "number" if found.is_number and not is_label else "name",  # an account or a version is no amount
        aliases=tuple(next(synonyms, ())) if is_label else (),
        values=found.values,
        has_more_values=found.has_more_values,
    )
