"""Reading one dataset: the fleet, or a single upload."""

import copy
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from functools import cached_property, partial
from typing import Any, Self

import pyarrow as pa

from config.errors import UserError
from config.knowledge import EntityType, Knowledge
from tools.query.catalogue import Catalogue, plain_name
from tools.query.keys import FIELD
from tools.query.model import Count, Distinct, Matches, Select
from tools.store import lines
from tools.store.bindings import Bindings
from tools.store.coverage import Coverage, PollCoverage, coverage_of, poll_coverage_of
from tools.store.discovery import discover
from tools.store.engine import Engine
from tools.store.kept_incidents import KeptIncidents
from tools.store.lines import Line as Line
from tools.store.lines import Totals as Totals
from tools.store.placement import Placement
from tools.store.tallies import TALLY, tally_frame
from tools.store.topology import Topology
from tools.store.unread import UnreadSources

_MAC_SEPARATORS = r"[:.\- ]"
_EVENTS = Count()


class Dataset:
    """A selection, here and below, is a Select whose `where` describes some lines."""

    def __init__(
        self, engine: Engine, knowledge: Knowledge, name: str, kept_incidents: KeptIncidents, unread: UnreadSources
    ) -> None:
        self.name = name
        self.unread_sources = partial(unread.of, name)
        self.knowledge = knowledge
        self.kept_incidents, self.changes_seen = kept_incidents, kept_incidents.changes
        self.placement = Placement(engine, knowledge, name)
        self.topology = Topology(self.placement, knowledge)
        self.now: datetime | None = None  # of the question; without it, the latest state is the newest stored
        self._engine = engine

    def at(self, now: datetime) -> Self:
        """The same dataset, for a question that is asked at that moment."""
        _ = self.catalogue, self.coverage  # looked up here, so that every question shares them
        view = copy.copy(self)
        view.now = now
        return view

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.knowledge, discover(self._engine, self.name), self.polls.mac_states)

    @cached_property
    def coverage(self) -> Coverage:
        return coverage_of(self._engine, self.name)

    @cached_property
    def polls(self) -> PollCoverage:
        return poll_coverage_of(self._engine, self.name)

    @property
    def is_empty(self) -> bool:
        """It has neither log lines nor polls."""
        return self.coverage.is_empty and not self.polls.newest

    def entity(self, entity_type: str) -> EntityType:
        if entity_type not in self.knowledge.entities:
            raise UserError(f"The site file no longer has the entity type {entity_type}. Ask again without it.")
        return self.knowledge.entities[entity_type]

    def is_also_label(self, entity_type: str) -> bool:
        """A type with no level can't be linked to a modem, so what an inventory says of it is kept as a label."""
        if self.entity(entity_type).level is not None:
            return False
        return any(plain_name(label.name) == plain_name(entity_type) for label in self.catalogue.labels)

    def types_of(self, names: Collection[str]) -> dict[str, set[str]]:
        """The entity types under which each of these names has been seen."""
        sql = "SELECT name, entity_type FROM names WHERE dataset = {dataset:String} AND name IN {names:Array(String)}"
        found: dict[str, set[str]] = defaultdict(set)
        for name, entity_type in self._engine.read(sql, {"dataset": self.name, "names": list(names)}) if names else ():
            if entity_type in self.knowledge.entities:
                found[name].add(entity_type)
        return dict(found)

    def names(self, entity_type: str, limit: int = 2**62) -> list[str]:
        sql = """SELECT DISTINCT name FROM names WHERE dataset = {dataset:String} AND entity_type = {type:String}
                 ORDER BY name LIMIT {limit:Int64}"""
        return self.read_column(sql, {"dataset": self.name, "type": entity_type, "limit": limit})

    def near_names(self, text: str, entity_types: Collection[str], most_edits: int) -> list[tuple[str, str]]:
        sql = """SELECT DISTINCT entity_type, name, damerauLevenshteinDistance(lower(name), {text:String}) AS edits
                 FROM names WHERE dataset = {dataset:String} AND entity_type IN {types:Array(String)}
                 AND (edits <= {edits:Int64} OR position(lower(name), {text:String}) > 0)
                 ORDER BY edits, name LIMIT 3"""
        values = {"dataset": self.name, "text": text.lower(), "types": list(entity_types), "edits": most_edits}
        return [(entity_type, name) for entity_type, name, _ in self._engine.read(sql, values)]

    def names_like(self, *, prefix: str = "", suffix: str = "") -> dict[str, list[str]]:
        """By entity type, the names that start and end so, in any letter case. A MAC's separators don't count."""
        bindings = Bindings(self.name)
        bind, ends = bindings.bind, (prefix.lower(), suffix.lower())

        def fits(name: str, start: str, end: str) -> str:
            return f"startsWith({name}, {bind(start)}) AND endsWith({name}, {bind(end)})"

        digits = [re.sub(_MAC_SEPARATORS, "", end) for end in ends]
        as_mac = fits("replaceAll(name, ':', '')", *digits) if any(digits) or not any(ends) else "false"
        sql = f"""SELECT entity_type, arraySort(groupUniqArray(name)) FROM names WHERE {bindings.in_dataset}
                  AND entity_type IN {bind(self.knowledge.entities.keys())}
                  AND if(length(name) = 17 AND MACStringToNum(name) != 0, {as_mac}, {fits("lowerUTF8(name)", *ends)})
                  GROUP BY entity_type"""
        return {entity_type: list(names) for entity_type, names in self._engine.read(sql, bindings.values)}

    def fields_with_value(self, text: str) -> dict[str, str]:
        """The key of each field that holds just this text, in any letter case, with the value as it is stored."""
        sql = """SELECT pair.1 AS name, min(pair.2) FROM events
                 ARRAY JOIN arrayFilter(pair -> length(pair.2) = length({text:String})
                                                AND lowerUTF8(pair.2) = lowerUTF8({text:String}),
                                        arrayZip(mapKeys(fields), mapValues(fields))) AS pair
                 WHERE dataset = {dataset:String} GROUP BY name ORDER BY name"""
        rows = self._engine.read(sql, {"dataset": self.name, "text": text}) if text else ()
        return {FIELD + name: value for name, value in rows}

    def totals(self, selection: Select) -> Totals:
        return lines.totals(self, selection)

    def has_text(self, text: str) -> bool:
        return bool(self.totals(Select((Matches(text),), dataset=self.name)).lines)

    def lines(self, selection: Select, limit: int, *, newest_first: bool) -> list[Line]:
        return lines.first_lines(self, selection, limit, newest_first=newest_first)

    def tallies(self, selection: Select, column: str, measure: Count | Distinct = _EVENTS) -> dict[str, int]:
        """For each value of the column, or each bucket's Unix time. Lines that have none are under ''."""
        frame = tally_frame(self, selection, [column], measure)
        return dict(zip(frame[column].tolist(), frame[TALLY].tolist(), strict=True))

    def read(self, sql: str, values: Mapping[str, Any]) -> Sequence[Sequence[Any]]:
        """For the store's other modules, which are the only ones to write SQL."""
        return self._engine.read(sql, values)

    def read_arrow(self, sql: str, values: Mapping[str, Any]) -> pa.Table:
        return self._engine.read_arrow(sql, values)

    def read_column(self, sql: str, values: Mapping[str, Any]) -> list[str]:
        table = self._engine.read_arrow(sql, values)
        return list(table.column(0).to_numpy()) if table.num_rows else []
