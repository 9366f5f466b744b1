"""Where a modem was: now, at some moment, or when it logged a line. All of it is read from the stays in `links`."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import pyarrow as pa

from config.knowledge import MODEM, Knowledge
from tools.store.bindings import Bindings, all_of
from tools.store.engine import Engine
from tools.store.rows import milliseconds

BEGINNING = "toDateTime64(0, 3, 'UTC')"

_LINKS = """links WHERE dataset = {dataset:String}
            AND child_type = {child_type:String} AND parent_type = {parent_type:String}"""
_STAY = "toUnixTimestamp64Milli(min(first_seen)), parent, toUnixTimestamp64Milli(max(last_seen))"
_LATEST = "argMax(parent, (last_seen, parent))"
_FEW = 300  # children, whose links are fetched whole
_MANY = 20_000  # children, whose names take longer to send than every link takes to read
_REMEMBERED = 64  # look-ups, until the next write
_MOST_MOVES_SPELLED_OUT = 20


class Stay(NamedTuple):
    """When a child was first and last seen with a parent, in milliseconds."""

    first: int
    place: str
    last: int

    @property
    def recency(self) -> tuple[int, str]:
        return self.last, self.place


Stays = dict[str, list[Stay]]  # by child, earliest first


def _went_back_and_forth(stays: list[Stay]) -> bool:
    return any(earlier.last >= later.first for earlier, later in pairwise(stays))


def _by_child(rows: Iterable[Sequence[Any]]) -> Stays:
    stays: Stays = {}
    for child, *stay in sorted(rows, key=tuple):
        stays.setdefault(child, []).append(Stay(*stay))
    return stays


class Placement:
    """Look-ups of direct links. A child belongs to the parent that it was last seen with."""

    def __init__(self, engine: Engine, knowledge: Knowledge, dataset: str) -> None:
        self._engine = engine
        self._knowledge = knowledge
        self._dataset = dataset
        self._stepping_stones: dict[str, list[str]] = {}
        self._movers: dict[str, Stays] = {}
        self._looked_up: dict[tuple[object, ...], Sequence[Sequence[Any]]] = {}

    @cached_property
    def linked_types(self) -> set[tuple[str, str]]:
        sql = "SELECT DISTINCT child_type, parent_type FROM links WHERE dataset = {dataset:String}"
        return {(child, parent) for child, parent in self._engine.read(sql, {"dataset": self._dataset})}

    def types_between(self, child_type: str, parent_type: str) -> list[str]:
        levels = {name: entity.level for name, entity in self._knowledge.entities.items() if entity.level is not None}
        inner = (name for name in levels if levels[child_type] < levels[name] < levels[parent_type])
        return sorted(inner, key=levels.__getitem__)

    def latest(self, child_type: str, children: Collection[str], parent_type: str) -> dict[str, str]:
        if not children or (child_type, parent_type) not in self.linked_types:
            return {}
        if len(children) <= _FEW:
            stays = self.stays(child_type, children, parent_type)
            return {child: max(its, key=lambda stay: stay.recency).place for child, its in stays.items()}
        named = "AND child IN {children:Array(String)}" if len(children) < _MANY else ""
        values = self._values(child_type, parent_type) | {"children": list(children)}
        table = self._engine.read_arrow(f"SELECT child, {_LATEST} FROM {_LINKS} {named} GROUP BY child", values)
        wanted, columns = set(children), (column.to_numpy().tolist() for column in table.columns)
        return {child: parent for child, parent in zip(*columns, strict=True) if child in wanted}

    def latest_of_types(
        self, child_types: Collection[str], parent_types: Collection[str], children: Collection[str] | None = None
    ) -> dict[tuple[str, str, str], str]:
        """The parent for each child type, child and parent type, in one query."""
        bindings = Bindings(self._dataset)
        bind = bindings.bind
        sql = f"""SELECT child_type, child, parent_type, {_LATEST} FROM links WHERE {bindings.in_dataset}
                  AND child_type IN {bind(child_types)} AND parent_type IN {bind(parent_types)}
                  {"" if children is None else f"AND child IN {bind(children)}"} GROUP BY 1, 2, 3"""
        return {(low, child, high): parent for low, child, high, parent in self._engine.read(sql, bindings.values)}

    def ranked_at(self, place_type: str, time: datetime) -> pa.Table:
        """Each link as modem number, place and rank. A modem's highest is its latest by then, or else its first."""
        sql = f"""WITH toUnixTimestamp64Milli(first_seen) AS first, toUnixTimestamp64Milli(last_seen) AS last
                  SELECT MACStringToNum(child), parent, if(first > {{time:Int64}}, -first, least(last, {{time:Int64}}))
                  FROM {_LINKS}"""
        return self._engine.read_arrow(sql, self._values(MODEM, place_type) | {"time": milliseconds(time)})

    def ever_in(self, parent_type: str, parents: Collection[str], child_type: str) -> list[str]:
        """Of a type that a modem has only one of, just the latest."""
        if not parents or (child_type, parent_type) not in self.linked_types:
            return []
        links = f"{_LINKS} AND parent IN {{parents:Array(String)}}"
        if self._knowledge.entities[child_type].one_per_modem:
            sql = f"SELECT argMax(child, (last_seen, child)) FROM {links} GROUP BY parent"
        else:
            sql = f"SELECT DISTINCT child FROM {links}"
        return sorted(child for (child,) in self._look_up(sql, self._values(child_type, parent_type), parents=parents))

    def share_of_modems(self, place_type: str, places: Collection[str]) -> float:
        """Roughly: a modem that has moved counts in both places."""
        sql = f"SELECT countIf(parent IN {{places:Array(String)}}), count() FROM {_LINKS}"
        there, everywhere = self._engine.read(sql, self._values(MODEM, place_type) | {"places": list(places)})[0]
        return float(there / max(everywhere, 1))

    def stays(self, child_type: str, children: Collection[str], parent_type: str) -> Stays:
        """A lone child's links of every type come in one query, since a path to its CMTS will want them."""
        wanted = "" if len(children) == 1 else "AND parent_type = {parent_type:String}"
        sql = f"""SELECT parent_type, child, {_STAY} FROM links WHERE dataset = {{dataset:String}}
                  AND child_type = {{child_type:String}} {wanted} AND child IN {{children:Array(String)}}
                  GROUP BY parent_type, child, parent"""
        rows = self._look_up(sql, self._values(child_type, wanted and parent_type), children=children)
        return _by_child(row[1:] for row in rows if row[0] == parent_type)

    def stays_of_movers(self, place_type: str) -> Stays:
        if place_type not in self._movers:
            movers = f"SELECT child FROM {_LINKS} GROUP BY child HAVING min(parent) != max(parent)"
            sql = f"SELECT child, {_STAY} FROM {_LINKS} AND child IN ({movers}) GROUP BY child, parent"
            self._movers[place_type] = _by_child(self._engine.read(sql, self._values(MODEM, place_type)))
        return self._movers[place_type]

    def stepping_stones(self, place_type: str) -> list[str]:
        """The lower places through which some modems, never seen with a place of this type, are known to be in one."""
        if place_type not in self._stepping_stones:
            lower = self.types_between(MODEM, place_type)
            stones = [via for via in lower if (via, place_type) in self.linked_types]
            sql = """SELECT 1 FROM links WHERE dataset = {dataset:String} AND child_type = {modem:String}
                     AND parent_type IN {types:Array(String)} GROUP BY child
                     HAVING countIf(parent_type = {place:String}) = 0 LIMIT 1"""
            values = {"dataset": self._dataset, "modem": MODEM, "types": [*lower, place_type], "place": place_type}
            self._stepping_stones[place_type] = stones if stones and self._engine.read(sql, values) else []
        return self._stepping_stones[place_type]

    def _look_up(self, sql: str, values: dict[str, object], **names: Collection[str]) -> Sequence[Sequence[Any]]:
        """One question makes the same small look-up several times, and each costs the engine 5 ms."""
        key = (sql, *values.values(), *map(frozenset, names.values()))
        if (rows := self._looked_up.get(key)) is None:
            rows = self._engine.read(sql, values | {name: list(listed) for name, listed in names.items()})
            if len(self._looked_up) >= _REMEMBERED:
                self._looked_up = {}
            self._looked_up[key] = rows
        return rows

    def _values(self, child_type: str, parent_type: str) -> dict[str, object]:
        return {"dataset": self._dataset, "child_type": child_type, "parent_type": parent_type}


class LinePlaces:
    """SQL for a line's place: the one that it names, or else the one that its modem was in at that moment."""

    def __init__(self, bindings: Bindings, placement: Placement, modems: Sequence[str] | None) -> None:
        """`modems`, if given, covers every line that has one."""
        self._bindings = bindings
        self._placement = placement
        self._modems = modems
        self._places: dict[str, str] = {}
        self.joins: list[str] = []
        self.restless: set[str] = set()  # modems that links alone can't place, so that their lines must be looked at

    def place(self, place_type: str) -> str:
        if place_type not in self._places:
            named = f"line.named{len(self._places)}"
            by_modem = self._spelled_out(place_type) or self._joined(place_type)
            self._places[place_type] = f"if({named} != '', {named}, {by_modem})"
        return self._places[place_type]

    def named_columns(self, *, looking: bool) -> str:
        """The places that a line names itself. Not looking spares the engine reading its entities."""
        return "".join(
            f", {self._named(place_type) if looking else repr('')} AS named{number}"
            for number, place_type in enumerate(self._places)
        )

    def _named(self, place_type: str) -> str:
        return f"entities[{self._bindings.bind(place_type)}][1]"

    def _spelled_out(self, place_type: str) -> str | None:
        """For a few modems, planning a join would take the engine far longer than reading their lines."""
        modems = self._modems
        stays = self._placement.stays(MODEM, modems, place_type) if modems and len(modems) <= _FEW else None
        if not stays or any(map(_went_back_and_forth, stays.values())):
            return None
        moves = [(modem, stay) for modem, its_stays in stays.items() for stay in reversed(its_stays[1:])]
        if len(moves) > _MOST_MOVES_SPELLED_OUT or self._lacks_some(place_type, len(stays)):
            return None
        bind = self._bindings.bind
        place = f"transform(line.modem, {bind(stays)}, {bind(first.place for first, *_ in stays.values())}, '')"
        cases = [
            f"line.modem = {bind(modem)} AND line.ts >= {self._bindings.time(stay.first)}, {bind(stay.place)}"
            for modem, stay in moves
        ]
        return f"multiIf({', '.join(cases)}, {place})" if cases else place

    def _lacks_some(self, place_type: str, placed: int) -> bool:
        return placed < len(set(self._modems or ())) and bool(self._placement.stepping_stones(place_type))

    def _joined(self, place_type: str) -> str:
        stay = f"stay{len(self.joins)}"
        self.joins.append(
            f"ASOF LEFT JOIN ({self._stays(place_type)}) AS {stay} "
            f"ON line.modem = {stay}.modem AND line.ts >= {stay}.since"
        )
        return f"{stay}.place"

    def _stays(self, place_type: str) -> str:
        """Where each modem was, and since when. Only a modem that went back and forth needs its lines read."""
        bind, movers = self._bindings.bind, self._placement.stays_of_movers(place_type)
        links = self._bindings.links(MODEM, place_type)
        if self._modems is not None:
            links += f" AND child IN {bind(self._modems)}"
            movers = {modem: movers[modem] for modem in self._modems if modem in movers}
        parts = [f"SELECT child AS modem, parent AS place, {BEGINNING} AS since FROM {links}"]
        if movers:
            moved = f"{links} AND child IN {bind(movers)}"
            parts = [
                f"{parts[0]} AND child NOT IN {bind(movers)}",
                f"SELECT child, argMin(parent, (first_seen, parent)), {BEGINNING} FROM {moved} GROUP BY child",
                f"""SELECT child, max(parent), seen
                    FROM (SELECT child, parent, arrayJoin([first_seen, last_seen]) AS seen FROM {moved})
                    WHERE seen > {BEGINNING} GROUP BY child, seen""",
            ]
        if restless := [modem for modem, stays in movers.items() if _went_back_and_forth(stays)]:
            self.restless.update(restless)
            named = self._named(place_type)
            parts.append(
                f"""SELECT cm_mac, max({named}), ts FROM events WHERE {self._bindings.in_dataset} AND dated
                    AND {named} != '' AND cm_mac IN {bind(restless)} GROUP BY cm_mac, ts"""
            )
        placed = [f"(SELECT child FROM {links})"]
        for via in self._placement.stepping_stones(place_type):
            onward = f"SELECT child, {_LATEST} AS up FROM {self._bindings.links(via, place_type)} GROUP BY child"
            parts.append(
                f"""SELECT lower.modem AS modem, onward.up, lower.since FROM ({self._stays(via)}) AS lower
                    JOIN ({onward}) AS onward ON lower.place = onward.child
                    WHERE {all_of(f"lower.modem NOT IN {modems}" for modems in placed)}"""
            )
            placed.append(f"(SELECT modem FROM ({parts[-1]}))")
        return " UNION ALL ".join(parts)
