"""The plant's tree as arrays, so that a whole fleet can be searched at once. A modem is an index into them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import numpy as np

from config.knowledge import MODEM
from tools.diagnosis.incident import UNNAMED, WHOLE_PLANT
from tools.query.catalogue import Column
from tools.query.model import Is
from tools.store import faults
from tools.store.dataset import Dataset
from tools.store.faults import Ints

UNKNOWN = -1

_MOST_VALUES = 500  # of a label that a burst may be blamed on


def mac_number(mac: str) -> int:
    return int(mac.replace(":", ""), 16)


class Element(NamedTuple):
    level: int
    place: int


@dataclass(frozen=True)
class Level:
    entity_type: str
    names: list[str]
    place_of: Ints  # for each modem, an index into `names`, or UNKNOWN

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.place_of + 1, minlength=len(self.names) + 1)[1:]

    @cached_property
    def unplaced(self) -> Ints:
        return np.flatnonzero(self.place_of == UNKNOWN)

    def members(self, place: int) -> Ints:
        modems, ends = self._modems_by_place
        return modems[ends[place] : ends[place + 1]]

    @cached_property
    def _modems_by_place(self) -> tuple[Ints, Ints]:
        keys = np.sort((self.place_of + 1) << 32 | np.arange(len(self.place_of)))
        return keys & 0xFFFFFFFF, np.cumsum(np.bincount(self.place_of + 1, minlength=len(self.names) + 1))


@dataclass(frozen=True)
class Plant:
    macs: Ints  # sorted
    levels: list[Level]  # narrowest first; the last is the whole plant

    def index(self, macs: Ints) -> Ints:
        return np.searchsorted(self.macs, macs)

    def names(self, modems: Ints) -> tuple[str, ...]:
        if not self.macs.any():
            return (UNNAMED,) * len(modems)
        text = self.macs[modems].astype(">u8").tobytes().hex(":")
        return tuple(text[start + 6 : start + 23] for start in range(0, len(text), 24))

    def name(self, element: Element) -> tuple[str, str]:
        """With its entity type first."""
        level = self.levels[element.level]
        return level.entity_type, level.names[element.place]

    def places_of(self, modems: Ints) -> dict[str, tuple[str, ...]]:
        """By type, each modem's place, or ''."""
        names = {level.entity_type: [*level.names, ""] for level in self.levels[:-1]}  # UNKNOWN indexes the last
        return {
            level.entity_type: tuple(map(names[level.entity_type].__getitem__, level.place_of[modems].tolist()))
            for level in self.levels[:-1]
        }

    def element(self, entity_type: str, name: str) -> Element | None:
        for index, level in enumerate(self.levels):
            if level.entity_type == entity_type and name in level.names:
                return Element(index, level.names.index(name))
        return None

    def inside(self, scopes: Sequence[Is]) -> np.ndarray:
        """Whether each modem is inside all of these scopes of modems or places."""
        wanted = np.ones(len(self.macs), bool)
        levels = {level.entity_type: level for level in self.levels}
        for scope in scopes:
            if scope.column == MODEM:
                named = np.isin(self.macs, list(map(mac_number, scope.values)))
            elif level := levels.get(scope.column):
                named = np.isin(level.place_of, np.flatnonzero(np.isin(level.names, scope.values)))
            else:
                named = np.zeros_like(wanted)
            wanted &= named != scope.excluded
        return wanted

    def size(self, element: Element) -> int:
        return int(self.levels[element.level].sizes[element.place])

    def holds(self, element: Element, modems: Ints) -> np.ndarray:
        return np.equal(self.levels[element.level].place_of[modems], element.place)

    def strays(self, element: Element) -> Ints:
        """Modems whose place at this level is unknown, and that are not known to be in another part of the plant."""
        modems = self.levels[element.level].unplaced
        for above in self.above(element) if len(modems) else ():
            places = self.levels[above.level].place_of[modems]
            modems = modems[(places == above.place) | (places == UNKNOWN)]
        return modems

    def members(self, element: Element) -> Ints:
        return self.levels[element.level].members(element.place)

    def above(self, element: Element) -> list[Element]:
        return self.around(self.members(element), element.level + 1)

    def around(self, modems: Ints, lowest: int = 0) -> list[Element]:
        """The place that most of these modems are in, at each level where one is known."""
        known = ((level, self.levels[level].place_of[modems]) for level in range(lowest, len(self.levels)))
        return [
            Element(level, int(np.bincount(places[places != UNKNOWN]).argmax()))
            for level, places in known
            if places.max() != UNKNOWN
        ]

    def below(self, element: Element) -> list[Element]:
        """The widest places inside it. A level that is unknown for some modems is stepped over."""
        modems, found = self.members(element), []
        for level in reversed(range(element.level)):
            places = self.levels[level].place_of[modems]
            names, inside = np.unique(places[places != UNKNOWN], return_counts=True)
            # A modem that has just moved may still be linked to a place elsewhere.
            found += [Element(level, place) for place in names[2 * inside >= self.levels[level].sizes[names]].tolist()]
            if (places == UNKNOWN).sum() <= len(places) / 2:
                break
            modems = modems[places == UNKNOWN]
        return found

    @cached_property
    def neighbourhood(self) -> Ints:
        """For each modem, a number that it shares with the others whose narrowest known place is the same."""
        numbers, first = np.full(len(self.macs), UNKNOWN), 0
        for level in self.levels:
            numbers = np.where((numbers == UNKNOWN) & (level.place_of != UNKNOWN), level.place_of + first, numbers)
            first += len(level.names)
        return numbers


def read_plant(data: Dataset, time: datetime, *seen: Ints) -> Plant:
    """As it was at that time. It holds every modem in `seen`, even one whose first lines are still being stored."""
    types = data.knowledge.entities
    place_types = sorted((name for name in types if types[name].is_place), key=lambda name: types[name].level or 0)
    links = {name: faults.links_at(data, name, time) for name in place_types}
    macs = np.sort(np.concatenate([faults.every_modem(data), *seen, *(link.modem for link in links.values())]))
    macs = macs[np.diff(macs, prepend=0) > 0] if macs.any() else np.zeros(1, np.int64)
    parents = data.placement.latest_of_types(place_types, place_types)
    levels: list[Level] = []
    for place_type, link in links.items():
        place_of = np.full(len(macs), UNKNOWN)
        modems, best = np.searchsorted(macs, link.modem), np.full(len(macs), np.iinfo(np.int64).min)
        np.maximum.at(best, modems, link.rank)
        is_best = link.rank == best[modems]
        place_of[modems[is_best]] = link.place[is_best]
        level = Level(place_type, link.names, place_of)
        for lower in levels:
            _place_through(lower, level, parents)
        levels += [level] if level.names else []
    return Plant(macs, [*levels, Level(WHOLE_PLANT, [WHOLE_PLANT], np.zeros(len(macs), np.int64))])


def read_labels(data: Dataset, macs: Ints) -> list[Level]:
    """Each label that many modems share, as a level whose places are its values."""
    shared = (c for c in data.catalogue.labels if not c.stands_for_modem and 1 < len(c.values) <= _MOST_VALUES)
    levels = (label_level(data, column, macs) for column in shared if not column.has_more_values)
    return [level for level in levels if len(level.names) > 1]


def label_level(data: Dataset, label: Column, macs: Ints) -> Level:
    links, place_of = faults.label_values(data, label.name), np.full(len(macs), UNKNOWN)
    is_known = np.isin(links.modem, macs)
    place_of[np.searchsorted(macs, links.modem[is_known])] = links.place[is_known]
    return Level(label.key, links.names, place_of)


def _place_through(lower: Level, level: Level, parents: dict[tuple[str, str, str], str]) -> None:
    """A modem never seen with a place at this level is where its lower place is, or where its neighbours are."""
    unplaced = (level.place_of == UNKNOWN) & (lower.place_of != UNKNOWN)
    if not unplaced.any():
        return
    onward = np.full(len(lower.names), UNKNOWN)
    placed = (level.place_of != UNKNOWN) & (lower.place_of != UNKNOWN)
    onward[lower.place_of[placed]] = level.place_of[placed]
    numbers = {name: number for number, name in enumerate(level.names)}
    for number, name in enumerate(lower.names):
        if parent := parents.get((lower.entity_type, name, level.entity_type)):
            onward[number] = numbers.setdefault(parent, len(numbers))
    level.names[:] = numbers
    level.place_of[unplaced] = onward[lower.place_of[unplaced]]
