"""How entities are connected now: each child belongs to the parent that it was last seen with."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from config.knowledge import MODEM, Knowledge
from tools.store.engine import Engine
from tools.store.rows import EPOCH

_LINKS = """links WHERE dataset = {dataset:String}
            AND child_type = {child_type:String} AND parent_type = {parent_type:String}"""
_STAY = "toUnixTimestamp64Milli(min(first_seen)), parent, toUnixTimestamp64Milli(max(last_seen))"
_FEW = 300  # children, whose links are fetched whole
_REMEMBERED = 64  # look-ups, until the next write


class Stay(NamedTuple):
    """When a child was first and last seen with a parent, in milliseconds."""

    first: int
    place: str
    last: int


Stays = dict[str, list[Stay]]  # by child, earliest first


def went_back_and_forth(stays: list[Stay]) -> bool:
    return any(earlier.last >= later.first for earlier, later in pairwise(stays))


def _recency(stay: Stay) -> tuple[int, str]:
    return stay.last, stay.place


def _by_child(rows: Iterable[Sequence[Any]]) -> Stays:
    stays: Stays = {}
    for child, *stay in sorted(rows, key=tuple):
        stays.setdefault(child, []).append(Stay(*stay))
    return stays


class Topology:
    def __init__(self, engine: Engine, knowledge: Knowledge, dataset: str) -> None:
        self._engine = engine
        self._types = knowledge.entities
        self._levels = {name: e.level for name, e in knowledge.entities.items() if e.level is not None}
        self._dataset = dataset
        self._stepping_stones: dict[str, list[str]] = {}
        self._movers: dict[str, Stays] = {}
        self._looked_up: dict[tuple[object, ...], Sequence[Sequence[Any]]] = {}

    def related(self, entity_type: str, names: Collection[str], target_type: str) -> set[str]:
        """Takes as many hops as it needs: a CPE's address, its modem, that modem's RPD."""
        if entity_type == target_type:
            return set(names)
        if entity_type not in self._levels or target_type not in self._levels:
            return set()
        going_up = self._levels[entity_type] < self._levels[target_type]
        if going_up:
            found = set(self.parents(entity_type, names, target_type).values())
        else:
            found = set(self.children(entity_type, names, target_type))
        if not found and self._types[entity_type].is_behind_modem and self._types[target_type].is_behind_modem:
            return self.related(MODEM, self.related(entity_type, names, MODEM), target_type)
        return found

    def parents(self, child_type: str, children: Collection[str], parent_type: str) -> dict[str, str]:
        found = self._latest(child_type, children, parent_type)
        for via in sorted(self._between(child_type, parent_type), key=lambda name: name != MODEM):
            step = self._latest(child_type, set(children) - found.keys(), via)
            onward = self.parents(via, set(step.values()), parent_type) if step else {}
            found |= {child: onward[stone] for child, stone in step.items() if stone in onward}
        if self._types[child_type].is_place and (unplaced := set(children) - found.keys()):
            found |= self._where_most_modems_are(child_type, unplaced, parent_type)
        return found

    def children(self, parent_type: str, parents: Collection[str], child_type: str) -> dict[str, str]:
        """Each child with its parent."""
        wanted = set(parents)
        candidates = self._ever_under(parent_type, wanted, child_type)
        if self._types[child_type].is_place:
            candidates.update(self._latest(MODEM, self._ever_under(parent_type, wanted, MODEM), child_type).values())
        found = self.parents(child_type, candidates, parent_type)
        return {child: parent for child, parent in found.items() if parent in wanted}

    def history(self, child_type: str, child: str, parent_type: str) -> list[tuple[str, datetime]]:
        """Each parent with when it was last seen, latest first."""
        stays = self._stays(child_type, [child], parent_type).get(child, [])
        latest_first = sorted(stays, key=_recency, reverse=True)
        return [(stay.place, EPOCH + timedelta(milliseconds=stay.last)) for stay in latest_first]

    def places_modems_in(self, place_type: str) -> bool:
        return (MODEM, place_type) in self._linked_types

    def modems_ever_in(self, place_type: str, places: Collection[str]) -> list[str]:
        sql = f"SELECT DISTINCT child FROM {_LINKS} AND parent IN {{parents:Array(String)}}"
        return sorted(modem for (modem,) in self._look_up(sql, self._values(MODEM, place_type), parents=places))

    def stays_of_few(self, modems: Collection[str], place_type: str) -> Stays | None:
        return self._stays(MODEM, modems, place_type) if len(modems) <= _FEW else None

    def stays_of_movers(self, place_type: str) -> Stays:
        if place_type not in self._movers:
            movers = f"SELECT child FROM {_LINKS} GROUP BY child HAVING min(parent) != max(parent)"
            sql = f"SELECT child, {_STAY} FROM {_LINKS} AND child IN ({movers}) GROUP BY child, parent"
            self._movers[place_type] = _by_child(self._engine.read(sql, self._values(MODEM, place_type)))
        return self._movers[place_type]

    def stepping_stones(self, place_type: str) -> list[str]:
        """The lower places through which some modems, never seen with a place of this type, are known to be in one."""
        if place_type not in self._stepping_stones:
            lower = self._between(MODEM, place_type)
            stones = [via for via in lower if (via, place_type) in self._linked_types]
            sql = """SELECT 1 FROM links WHERE dataset = {dataset:String} AND child_type = {modem:String}
                     AND parent_type IN {types:Array(String)} GROUP BY child
                     HAVING countIf(parent_type = {place:String}) = 0 LIMIT 1"""
            values = {"dataset": self._dataset, "modem": MODEM, "types": [*lower, place_type], "place": place_type}
            self._stepping_stones[place_type] = stones if stones and self._engine.read(sql, values) else []
        return self._stepping_stones[place_type]

    @cached_property
    def _linked_types(self) -> set[tuple[str, str]]:
        sql = "SELECT DISTINCT child_type, parent_type FROM links WHERE dataset = {dataset:String}"
        return {(child, parent) for child, parent in self._engine.read(sql, {"dataset": self._dataset})}

    def _between(self, child_type: str, parent_type: str) -> list[str]:
        low, high = self._levels[child_type], self._levels[parent_type]
        return sorted(
            (name for name, level in self._levels.items() if low < level < high), key=self._levels.__getitem__
        )

    def _latest(self, child_type: str, children: Collection[str], parent_type: str) -> dict[str, str]:
        if not children or (child_type, parent_type) not in self._linked_types:
            return {}
        if len(children) <= _FEW:
            stays = self._stays(child_type, children, parent_type)
            return {child: max(its_stays, key=_recency).place for child, its_stays in stays.items()}
        sql = f"""SELECT child, argMax(parent, (last_seen, parent)) FROM {_LINKS}
                  AND child IN {{children:Array(String)}} GROUP BY child"""
        values = self._values(child_type, parent_type) | {"children": list(children)}
        return {child: parent for child, parent in self._engine.read(sql, values)}

    def _stays(self, child_type: str, children: Collection[str], parent_type: str) -> Stays:
        """A lone child's links of every type come in one query, since a path to its CMTS will want them."""
        wanted = "" if len(children) == 1 else "AND parent_type = {parent_type:String}"
        sql = f"""SELECT parent_type, child, {_STAY} FROM links WHERE dataset = {{dataset:String}}
                  AND child_type = {{child_type:String}} {wanted} AND child IN {{children:Array(String)}}
                  GROUP BY parent_type, child, parent"""
        rows = self._look_up(sql, self._values(child_type, wanted and parent_type), children=children)
        return _by_child(row[1:] for row in rows if row[0] == parent_type)

    def _look_up(self, sql: str, values: dict[str, object], **names: Collection[str]) -> Sequence[Sequence[Any]]:
        """One question makes the same small look-up several times, and each costs the engine 5 ms."""
        key = (sql, *values.values(), *map(frozenset, names.values()))
        if (rows := self._looked_up.get(key)) is None:
            rows = self._engine.read(sql, values | {name: list(listed) for name, listed in names.items()})
            if len(self._looked_up) >= _REMEMBERED:
                self._looked_up = {}
            self._looked_up[key] = rows
        return rows

    def _ever_under(self, parent_type: str, parents: Collection[str], child_type: str) -> set[str]:
        found = self._ever_linked(parent_type, parents, child_type)
        for via in self._between(child_type, parent_type):
            if (child_type, via) in self._linked_types:
                found |= self._ever_linked(via, self._ever_under(parent_type, parents, via), child_type)
        return found

    def _ever_linked(self, parent_type: str, parents: Collection[str], child_type: str) -> set[str]:
        if not parents or (child_type, parent_type) not in self._linked_types:
            return set()
        links = f"{_LINKS} AND parent IN {{parents:Array(String)}}"
        if self._types[child_type].one_per_modem:
            sql = f"SELECT argMax(child, (last_seen, child)) FROM {links} GROUP BY parent"
        else:
            sql = f"SELECT DISTINCT child FROM {links}"
        values = self._values(child_type, parent_type) | {"parents": list(parents)}
        return {child for (child,) in self._engine.read(sql, values)}

    def _where_most_modems_are(self, place_type: str, places: set[str], parent_type: str) -> dict[str, str]:
        place_of = self._latest(MODEM, self._ever_under(place_type, places, MODEM), place_type)
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for modem, parent in sorted(self._latest(MODEM, place_of, parent_type).items()):
            votes[place_of[modem]][parent] += 1
        return {place: votes[place].most_common(1)[0][0] for place in places if place in votes}

    def _values(self, child_type: str, parent_type: str) -> dict[str, object]:
        return {"dataset": self._dataset, "child_type": child_type, "parent_type": parent_type}
