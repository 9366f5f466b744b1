"""Compiles a Selection into fixed SQL."""

from collections.abc import Sequence

from config.knowledge import MODEM, MODEM_IP, Knowledge
from tools.query.model import EVENTS, LINES, LineFilter, Scope
from tools.query.values import FLEET, Value, Window
from tools.store.bindings import Bindings, all_of, any_of
from tools.store.coverage import Coverage
from tools.store.rows import milliseconds
from tools.store.topology import Topology
from tools.store.whereabouts import BEGINNING, Whereabouts

_COLUMNS = "ts, dated, source, position, repeats, severity, kind, event_id, entities, message, raw"
MODEMS = "uniqExactIf(line.modem_number, line.modem_number != 0)"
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

    def __init__(self, selection: Selection, knowledge: Knowledge, topology: Topology, coverage: Coverage) -> None:
        self._selection = selection
        self._types = knowledge.entities
        self._coverage = coverage
        self._bindings = Bindings(selection.dataset)
        self._candidates = self._candidate_modems(topology)
        self._whereabouts = Whereabouts(self._bindings, topology, self._candidates)
        self.bind, self.values = self._bindings.bind, self._bindings.values

    def entity(self, entity_type: str) -> str:
        """The one entity of this type that a line belongs to, or ''."""
        if entity_type == MODEM:
            return "line.modem"
        if self._types[entity_type].is_place:
            return self._whereabouts.place(entity_type)
        return f"line.entities[{self.bind(entity_type)}][1]"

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
        if measure == MODEM:
            return MODEMS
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
            tests.append((any_of if wanted.any_text else all_of)(map(contains, wanted.texts)))
        return all_of([*tests, *(f"NOT ({contains(text)})" for text in wanted.without_texts)])

    def source(self) -> str:
        """The FROM and WHERE clauses."""
        selection = self._selection
        tests = [self._matches(selection.lines), *map(self._in_scope, selection.every_scope)]
        if selection.any_of:
            tests.append(any_of(map(self._matches, selection.any_of)))
        if selection.windows:
            tests += ["line.dated", any_of(map(self._in_window, selection.windows))]
        if selection.undated_only:
            tests.append("NOT line.dated")
        return f"FROM ({self._lines()}) AS line {' '.join(self._whereabouts.joins)} WHERE {all_of(tests)}"

    def _in_scope(self, scope: Scope) -> str:
        if scope.entity_type == MODEM or self._types[scope.entity_type].is_place:
            test = f"{self.entity(scope.entity_type)} IN {self.bind(scope.values)}"
        else:
            test = f"hasAny(line.entities[{self.bind(scope.entity_type)}], {self.bind(scope.values)})"
        return f"NOT ({test})" if scope.excluded else test

    def _in_window(self, window: Window) -> str:
        edges = ((">=", window.start), ("<", window.end))
        return all_of(f"line.ts {test} {self._bindings.time(milliseconds(time))}" for test, time in edges if time)

    def _candidate_modems(self, topology: Topology) -> Sequence[str] | None:
        """A superset of the modems in scope, which lets the engine skip every other modem's rows."""
        included = {scope.entity_type: scope.values for scope in self._selection.every_scope if not scope.excluded}
        if MODEM in included:
            return included[MODEM]
        for place in sorted(included, key=lambda name: self._types[name].level or 0):
            if self._types[place].is_place and not topology.stepping_stones(place):
                return topology.modems_ever_in(place, included[place])
        return None

    def _lines(self) -> str:
        """Most lines are placed by their modem alone. The others need their own entities read."""
        events = f"events WHERE {self._bindings.in_dataset}"
        unseen, seen = (self._whereabouts.named_columns(looking=looking) for looking in (False, True))
        apart = self._whereabouts.restless | ({""} if self._coverage.has_lines_without_modem else set())
        if not seen and not self._coverage.has_ip_without_mac:
            apart = set()
        if self._candidates is not None:  # a line that names no modem may still name the place, and is kept apart
            events_of_modems = f"{events} AND cm_mac IN {self.bind(sorted(set(self._candidates) - apart))}"
        else:
            events_of_modems = f"{events} AND cm_mac NOT IN {self.bind(sorted(apart))}" if apart else events
        ordinary = f"SELECT cm_mac AS modem, cm_number AS modem_number, {_COLUMNS}{unseen} FROM {events_of_modems}"
        if not apart:
            return ordinary
        others = f"{events} AND cm_mac IN {self.bind(sorted(apart))}"
        if not self._coverage.has_ip_without_mac:
            return f"{ordinary} UNION ALL SELECT cm_mac, cm_number, {_COLUMNS}{seen} FROM {others}"
        links = self._bindings.links(MODEM_IP, MODEM)
        owners = f"SELECT child, parent, arrayJoin([first_seen, last_seen]) AS since FROM {links}"
        return f"""{ordinary} UNION ALL
            SELECT if(cm_mac != '', cm_mac, owner.parent) AS modem, MACStringToNum(modem), {_COLUMNS}{seen}
            FROM (SELECT cm_mac, entities[{self.bind(MODEM_IP)}][1] AS ip, {_COLUMNS} FROM {others}) AS sent
            ASOF LEFT JOIN (
                {owners} UNION ALL
                SELECT child, argMin(parent, (since, parent)), {BEGINNING} FROM ({owners}) GROUP BY child
            ) AS owner ON sent.ip = owner.child AND sent.ts >= owner.since"""
