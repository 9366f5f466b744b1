"""Compiles a Selection into fixed SQL. Every value is bound; none is ever written into the text."""

from collections.abc import Iterable
from typing import Any

from config.knowledge import MODEM, MODEM_IP, Knowledge
from tools.query import EVENTS, FLEET, LINES, LineFilter, Scope, Value, Window
from tools.store.rows import milliseconds
from tools.store.topology import Topology

_BEGINNING = "toDateTime64(0, 3, 'UTC')"
_COLUMNS = "ts, dated, source, position, repeats, severity, kind, event_id, entities, message, raw"
_BUCKETS = {"hour": "toStartOfHour", "day": "toStartOfDay"}


class Selection(Value):
    """Lines that have been described but not fetched."""

    dataset: str = FLEET
    scopes: tuple[Scope, ...] = ()
    qualified: Scope | None = None  # the entities that met a question's thresholds
    lines: LineFilter = LineFilter()
    any_of: tuple[LineFilter, ...] = ()
    windows: tuple[Window, ...] = ()
    undated_only: bool = False

    @property
    def every_scope(self) -> tuple[Scope, ...]:
        return (*self.scopes, self.qualified) if self.qualified else self.scopes


class Statement:
    """Ask for the expressions first and for `source()` last: it joins the topology that they turned out to need."""

    def __init__(self, selection: Selection, knowledge: Knowledge, topology: Topology, *, ip_without_mac: bool) -> None:
        self.values: dict[str, Any] = {}
        self._selection = selection
        self._types = knowledge.entities
        self._topology = topology
        self._ip_without_mac = ip_without_mac
        self._joined: list[str] = []
        self._dataset = f"dataset = {self.bind(selection.dataset)}"

    def bind(self, value: str | int | Iterable[str]) -> str:
        name = f"v{len(self.values)}"
        if isinstance(value, str | int):
            self.values[name] = value
            return f"{{{name}:{'String' if isinstance(value, str) else 'Int64'}}}"
        self.values[name] = list(value)
        return f"{{{name}:Array(String)}}"

    def entity(self, entity_type: str) -> str:
        """The one entity of this type that a line belongs to, or ''."""
        if entity_type == MODEM:
            return "line.modem"
        named = f"line.entities[{self.bind(entity_type)}][1]"
        if not self._types[entity_type].is_place:
            return named
        if entity_type not in self._joined:
            self._joined.append(entity_type)
        return f"if({named} != '', {named}, stay{self._joined.index(entity_type)}.place)"

    def key(self, subject: str, zone: str) -> str:
        if subject in _BUCKETS:
            return f"toUnixTimestamp({_BUCKETS[subject]}(line.ts, {self.bind(zone)}))"
        if subject in ("kind", "severity"):
            return f"line.{subject}"
        if subject == MODEM or self._types[subject].is_place:
            return self.entity(subject)
        return f"arrayJoin(line.entities[{self.bind(subject)}])"

    def tally(self, measure: str) -> str:
        if measure in (EVENTS, LINES):
            return "sum(line.repeats)" if measure == EVENTS else "count()"
        entity = self.entity(measure)
        return f"uniqExactIf({entity}, {entity} != '')"

    def _matches(self, wanted: LineFilter) -> str:
        def contains(text: str) -> str:
            return f"positionCaseInsensitiveUTF8(line.raw, {self.bind(text)}) > 0"

        lists = (
            ("line.kind IN", wanted.kinds),
            ("line.kind NOT IN", wanted.without_kinds),
            ("line.severity IN", wanted.severities),
            ("line.severity NOT IN", wanted.without_severities),
        )
        tests = [f"{test} {self.bind(values)}" for test, values in lists if values]
        numbers = (("line.event_id IN", wanted.event_ids), ("line.event_id NOT IN", wanted.without_event_ids))
        tests += [f"{test} ({', '.join(map(self.bind, ids))})" for test, ids in numbers if ids]
        if wanted.texts:
            tests.append((_any if wanted.any_text else _all)(map(contains, wanted.texts)))
        return _all([*tests, *(f"NOT ({contains(text)})" for text in wanted.without_texts)])

    def source(self) -> str:
        """The FROM and WHERE clauses."""
        selection = self._selection
        tests = [self._matches(selection.lines), *map(self._in_scope, selection.every_scope)]
        if selection.any_of:
            tests.append(_any(map(self._matches, selection.any_of)))
        if selection.windows:
            tests += ["line.dated", _any(map(self._in_window, selection.windows))]
        if selection.undated_only:
            tests.append("NOT line.dated")
        candidates = self._candidate_modems()
        joins = " ".join(
            f"ASOF LEFT JOIN ({self._stays(place, candidates)}) AS stay{index} "
            f"ON line.modem = stay{index}.modem AND line.ts >= stay{index}.since"
            for index, place in enumerate(self._joined)
        )
        return f"FROM ({self._lines(candidates)}) AS line {joins} WHERE {_all(tests)}"

    def _in_scope(self, scope: Scope) -> str:
        if scope.entity_type == MODEM or self._types[scope.entity_type].is_place:
            test = f"{self.entity(scope.entity_type)} IN {self.bind(scope.values)}"
        else:
            test = f"hasAny(line.entities[{self.bind(scope.entity_type)}], {self.bind(scope.values)})"
        return f"NOT ({test})" if scope.excluded else test

    def _in_window(self, window: Window) -> str:
        edges = ((">=", window.start), ("<", window.end))
        return _all(
            f"line.ts {test} fromUnixTimestamp64Milli({self.bind(milliseconds(time))})" for test, time in edges if time
        )

    def _candidate_modems(self) -> str | None:
        """A superset of the modems in scope, which lets the engine skip every other modem's rows."""
        included = {scope.entity_type: scope.values for scope in self._selection.every_scope if not scope.excluded}
        if MODEM in included:
            return self.bind(included[MODEM])
        for place, names in included.items():
            if self._types[place].is_place and not self._topology.stepping_stones(place):
                return f"(SELECT child FROM {self._links(MODEM, place)} AND parent IN {self.bind(names)})"
        return None

    def _lines(self, candidates: str | None) -> str:
        events = f"events WHERE {self._dataset}"
        # A line that names no modem may still name the place.
        wanted = f"(cm_mac = '' OR cm_mac IN {candidates})" if candidates else "true"
        if not self._ip_without_mac:
            return f"SELECT cm_mac AS modem, {_COLUMNS} FROM {events} AND {wanted}"
        owners = f"SELECT child, parent, min(first_seen) AS since FROM {self._links(MODEM_IP, MODEM)} GROUP BY ALL"
        return f"""
            SELECT cm_mac AS modem, {_COLUMNS} FROM {events} AND {wanted} AND cm_mac != ''
            UNION ALL
            SELECT owner.parent AS modem, {_COLUMNS}
            FROM (SELECT entities[{self.bind(MODEM_IP)}][1] AS ip, {_COLUMNS} FROM {events} AND cm_mac = '') AS sent
            ASOF LEFT JOIN (
                {owners} UNION ALL
                SELECT child, argMin(parent, (since, parent)), {_BEGINNING} FROM ({owners}) GROUP BY child
            ) AS owner ON sent.ip = owner.child AND sent.ts >= owner.since"""

    def _stays(self, place: str, candidates: str | None) -> str:
        """Where each modem was, and since when. Only modems that moved need their lines read."""
        links = self._links(MODEM, place) + (f" AND child IN {candidates}" if candidates else "")
        named = f"entities[{self.bind(place)}][1]"
        parts = [
            f"""SELECT child AS modem, argMin(parent, (first_seen, parent)) AS place, {_BEGINNING} AS since
                FROM {links} GROUP BY child""",
            f"""SELECT cm_mac, max({named}), ts FROM events WHERE {self._dataset} AND dated AND {named} != ''
                AND cm_mac IN (SELECT child FROM {links} GROUP BY child HAVING uniqExact(parent) > 1)
                GROUP BY cm_mac, ts""",
        ]
        placed = [f"(SELECT child FROM {links})"]
        for via in self._topology.stepping_stones(place):
            onward = (
                f"SELECT child, argMax(parent, (last_seen, parent)) AS up FROM {self._links(via, place)} GROUP BY child"
            )
            parts.append(
                f"""SELECT lower.modem AS modem, onward.up, lower.since FROM ({self._stays(via, candidates)}) AS lower
                    JOIN ({onward}) AS onward ON lower.place = onward.child
                    WHERE {_all(f"lower.modem NOT IN {modems}" for modems in placed)}"""
            )
            placed.append(f"(SELECT modem FROM ({parts[-1]}))")
        return " UNION ALL ".join(parts)

    def _links(self, child_type: str, parent_type: str) -> str:
        types = f"child_type = {self.bind(child_type)} AND parent_type = {self.bind(parent_type)}"
        return f"links WHERE {self._dataset} AND {types}"


def _all(tests: Iterable[str]) -> str:
    return f"({' AND '.join(tests) or 'true'})"


def _any(tests: Iterable[str]) -> str:
    return f"({' OR '.join(tests) or 'false'})"
