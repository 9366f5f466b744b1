"""Reading one dataset: the fleet, or a single upload."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa

from config.knowledge import MODEM, Knowledge
from tools.query.model import TIME_BUCKETS
from tools.store.coverage import Coverage, coverage_of
from tools.store.engine import Engine
from tools.store.statement import MODEMS, Selection, Statement
from tools.store.topology import Topology

_TOTALS = ("count()", "sum(line.repeats)", MODEMS)
_LINE = "if(line.dated, line.ts, NULL), line.severity, line.kind, line.modem, line.repeats, line.message, line.raw"
_FEW_MODEMS = 3


class Totals(NamedTuple):
    lines: int
    events: int
    modems: int


class Line(NamedTuple):
    time: datetime | None
    severity: str
    kind: str
    cm_mac: str
    repeats: int
    message: str
    raw: str


class Dataset:
    def __init__(self, engine: Engine, knowledge: Knowledge, name: str) -> None:
        self.name = name
        self.knowledge = knowledge
        self.topology = Topology(engine, knowledge, name)
        self._engine = engine

    @cached_property
    def coverage(self) -> Coverage:
        return coverage_of(self._engine, self.name)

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
        return [name for (name,) in self._engine.read(sql, {"dataset": self.name, "type": entity_type, "limit": limit})]

    def near_names(self, text: str, entity_types: Collection[str], most_edits: int) -> list[tuple[str, str]]:
        sql = """SELECT DISTINCT entity_type, name, damerauLevenshteinDistance(lower(name), {text:String}) AS edits
                 FROM names WHERE dataset = {dataset:String} AND entity_type IN {types:Array(String)}
                 AND (edits <= {edits:Int64} OR position(lower(name), {text:String}) > 0)
                 ORDER BY edits, name LIMIT 3"""
        values = {"dataset": self.name, "text": text.lower(), "types": list(entity_types), "edits": most_edits}
        return [(entity_type, name) for entity_type, name, _ in self._engine.read(sql, values)]

    def totals(self, selection: Selection) -> Totals:
        statement = self.statement(selection)
        sql = f"SELECT {', '.join(_TOTALS)} {statement.source()}"
        return Totals(*self._engine.read(sql, statement.values)[0])

    def lines(self, selection: Selection, limit: int, *, newest_first: bool) -> list[Line]:
        return [Line(*row) for row in self._first_lines(selection, limit, newest_first)]

    def lines_and_totals(self, selection: Selection, limit: int, *, newest_first: bool) -> tuple[list[Line], Totals]:
        """Of a few modems, both come from one query. Of more, that would read the text of every line."""
        named = [len(s.values) for s in selection.scopes if s.entity_type == MODEM and not s.excluded]
        if limit and named and min(named) <= _FEW_MODEMS:
            rows = self._first_lines(selection, limit, newest_first, *(f"{total} OVER ()" for total in _TOTALS))
            cut = len(Line._fields)
            return [Line(*row[:cut]) for row in rows], Totals(*rows[0][cut:]) if rows else Totals(0, 0, 0)
        totals = self.totals(selection)
        return self.lines(selection, limit, newest_first=newest_first) if limit and totals.lines else [], totals

    def _first_lines(self, selection: Selection, limit: int, newest_first: bool, *more: str) -> Sequence[Sequence[Any]]:
        statement = self.statement(selection)
        direction = "DESC" if newest_first else "ASC"
        sql = f"""SELECT {", ".join([_LINE, *more])} {statement.source()}
                  ORDER BY line.dated DESC, line.ts {direction}, line.source, line.position {direction}
                  LIMIT {statement.bind(limit)}"""
        return self._engine.read(sql, statement.values)

    def tallies(self, selection: Selection, subject: str, measure: str, zone: str = "UTC") -> dict[str, int]:
        return dict(zip(*self.tally_table(selection, subject, measure, zone).to_pydict().values(), strict=True))

    def tally_table(self, selection: Selection, subject: str, measure: str, zone: str = "UTC") -> pa.Table:
        """A `tally` for each `name` of the subject. Lines that have none are under ''."""
        statement = self.statement(selection)
        key = group = f"toString({statement.key(subject, zone)})"
        if subject in TIME_BUCKETS:
            group = f"if(line.dated, {statement.key(subject, zone)}, 0)"
            key = f"if({group} = 0, '', toString({group}))"
        elif subject == MODEM:
            group = "line.modem_number"
            key = f"if({group} = 0, '', lower(MACNumToString({group})))"
        sql = f"SELECT {key} AS name, {statement.tally(measure)} AS tally {statement.source()} GROUP BY {group}"
        return self._engine.read_arrow(sql, statement.values)

    def read(self, sql: str, values: Mapping[str, Any]) -> Sequence[Sequence[Any]]:
        """For the store's other modules, which are the only ones to write SQL."""
        return self._engine.read(sql, values)

    def read_arrow(self, sql: str, values: Mapping[str, Any]) -> pa.Table:
        return self._engine.read_arrow(sql, values)

    def statement(self, selection: Selection) -> Statement:
        return Statement(selection, self.knowledge, self.topology, self.coverage)
