"""How entities are connected now, across as many links as it takes."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta

from config.knowledge import MODEM, Knowledge
from tools.store.placement import Placement
from tools.store.rows import EPOCH


class Topology:
    def __init__(self, placement: Placement, knowledge: Knowledge) -> None:
        self._placement = placement
        self._types = knowledge.entities
        self._levels = {name: e.level for name, e in knowledge.entities.items() if e.level is not None}

    def is_below(self, lower: str, upper: str) -> bool:
        """False when either has no level, or is no entity type."""
        return lower in self._levels and upper in self._levels and self._levels[lower] < self._levels[upper]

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
        found = self._placement.latest(child_type, children, parent_type)
        for via in sorted(self._placement.types_between(child_type, parent_type), key=lambda name: name != MODEM):
            step = self._placement.latest(child_type, set(children) - found.keys(), via)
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
            candidates.update(
                self._placement.latest(MODEM, self._ever_under(parent_type, wanted, MODEM), child_type).values()
            )
        found = self.parents(child_type, candidates, parent_type)
        return {child: parent for child, parent in found.items() if parent in wanted}

    def history(self, child_type: str, child: str, parent_type: str) -> list[tuple[str, datetime]]:
        """Each parent with when it was last seen, latest first."""
        stays = self._placement.stays(child_type, [child], parent_type).get(child, [])
        latest_first = sorted(stays, key=lambda stay: stay.recency, reverse=True)
        return [(stay.place, EPOCH + timedelta(milliseconds=stay.last)) for stay in latest_first]

    def places_modems_in(self, place_type: str) -> bool:
        return (MODEM, place_type) in self._placement.linked_types

    def stepping_stones(self, place_type: str) -> list[str]:
        return self._placement.stepping_stones(place_type)

    def _ever_under(self, parent_type: str, parents: Collection[str], child_type: str) -> set[str]:
        found = set(self._placement.ever_in(parent_type, parents, child_type))
        for via in self._placement.types_between(child_type, parent_type):
            if (child_type, via) in self._placement.linked_types:
                found.update(self._placement.ever_in(via, self._ever_under(parent_type, parents, via), child_type))
        return found

    def _where_most_modems_are(self, place_type: str, places: set[str], parent_type: str) -> dict[str, str]:
        place_of = self._placement.latest(MODEM, self._ever_under(place_type, places, MODEM), place_type)
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for modem, parent in sorted(self._placement.latest(MODEM, place_of, parent_type).items()):
            votes[place_of[modem]][parent] += 1
        return {place: votes[place].most_common(1)[0][0] for place in places if place in votes}
