"""From faults to episodes: one for each thing that went wrong. Nothing here reads the store."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from math import log

import numpy as np

from tools.diagnosis.causes import FAMILIES, family_of
from tools.diagnosis.search.baseline import Baseline, KnownTime, run_starts, taken
from tools.diagnosis.search.label_bursts import LabelBurst, label_bursts
from tools.diagnosis.search.modem_bursts import modem_bursts
from tools.diagnosis.search.place_bursts import SETTLING_MINUTES, Burst, PlaceSearch
from tools.diagnosis.search.plant import Element, Level, Plant
from tools.store.faults import Floats, History, Hits, Ints

_SHORTEST_HISTORY = 6  # hours; with less, faults that never let up can't be called chronic
_MOSTLY, _NEARLY_ALL = 0.6, 0.8
_NO_COINCIDENCE = 12.0  # a log likelihood ratio


@dataclass(frozen=True)
class Observations:
    """Modems are indexes into the plant, and kinds into `kinds`."""

    plant: Plant
    kinds: tuple[str, ...]
    hits: Hits  # sorted by modem and minute
    history: History  # of the time before the hits
    known: KnownTime
    start: datetime  # of the hits
    end: datetime
    labels: Callable[[], list[Level]]  # few searches need them
    has_faults_of_no_modem: bool = False  # which are not among the hits

    @property
    def family_of_kind(self) -> Ints:
        return np.array([FAMILIES.index(family_of(kind)) for kind in self.kinds])

    def active_hours(self, hits: Hits) -> Ints:
        """How many hours each modem had faults in, at least: these hits' hours, and its worst family's before them."""
        earlier = np.zeros(len(self.plant.macs), np.int64)
        np.maximum.at(earlier, self.history.modem, self.history.hours)
        return earlier + np.bincount(hits.modem[run_starts(hits.modem, hits.minute // 60)], minlength=len(earlier))

    def events(self, hits: Hits) -> Floats:
        """How many faults each modem had: these hits', and all before them."""
        size = len(self.plant.macs)
        earlier = np.bincount(self.history.modem, self.history.events, size)
        return (earlier + np.bincount(hits.modem, hits.events, size)).astype(float)


@dataclass(frozen=True)
class Episode:
    element: Element | None  # None for a single modem, or a label
    hits: Hits
    unplaced: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    label: LabelBurst | None = None

    def members(self, plant: Plant) -> Ints:
        """Every modem that it could have hurt."""
        if self.label:
            return self.label.label.members(self.label.value)
        return plant.members(self.element) if self.element else np.unique(self.hits.modem)


def episodes(seen: Observations) -> list[Episode]:
    hours = len(seen.known.hours)
    longest = 60 * max(hours // 2 if hours >= _SHORTEST_HISTORY else hours, 1)
    family = seen.family_of_kind[seen.hits.kind]
    unexplained = np.ones(len(family), bool)
    bursts: list[tuple[int, Burst]] = []
    of_labels: list[tuple[int, LabelBurst]] = []
    for index in np.unique(family).tolist():
        history = History(*(column[seen.history.family == index] for column in seen.history))
        baseline = Baseline(seen.plant, taken(seen.hits, family == index), history, seen.known)
        search = PlaceSearch(seen.plant, baseline, longest)
        if search.may_be_plant_wide and (labels := seen.labels()):
            for found in label_bursts(seen.plant, labels, baseline, longest):
                search.set_aside(np.append(found.label.members(found.value), found.label.unplaced), found.burst)
                of_labels.append((index, found))
        bursts += [(index, burst) for burst in search.bursts()]
        unexplained[family == index] = search.unexplained
    shared = [_shared_episode(group, seen, family) for group in _grouped(bursts, seen.plant)]
    shared += _label_episodes(of_labels, seen, family)
    return shared + _lone_episodes(taken(seen.hits, unexplained), seen, longest)


def _grouped(bursts: list[tuple[int, Burst]], plant: Plant) -> list[list[tuple[int, Burst]]]:
    """One event shows in several families of faults, and in fits and starts. A group's first burst is its strongest."""
    groups: list[list[tuple[int, Burst]]] = []
    for family, burst in sorted(bursts, key=lambda pair: -pair[1].score):
        same = [group for group in groups if any(_is_part_of(burst, other, plant) for _, other in group)]
        if not same:
            groups.append([(family, burst)])
            continue
        same[0].append((family, burst))
        for bridged in (group for group in same[1:] if group[0][1].element == same[0][0][1].element):
            same[0].extend(bridged)
            groups = [group for group in groups if group is not bridged]
    leaders = [group[0][1] for group in groups]
    return [group for group in groups if not _is_echo(group[0][1], leaders)]


def _is_echo(burst: Burst, others: list[Burst]) -> bool:
    """Separate incidents that share a symptom make it look like a third, in the place above them."""
    below = [other.modems for other in others if other.element.level < burst.element.level and other.overlaps(burst)]
    return len(below) > 1 and np.isin(burst.modems, np.concatenate(below)).mean() >= _NEARLY_ALL


def _is_part_of(weaker: Burst, stronger: Burst, plant: Plant) -> bool:
    if not weaker.overlaps(stronger, SETTLING_MINUTES):
        return False
    if weaker.element == stronger.element:
        return True
    if np.isin(weaker.modems, stronger.modems).mean() < _MOSTLY:
        return False
    # A symptom of the wider trouble would not keep to one corner of it.
    share_there = plant.holds(weaker.element, stronger.modems).mean()
    return -len(weaker.modems) * log(share_there) < _NO_COINCIDENCE


def _shared_episode(group: list[tuple[int, Burst]], seen: Observations, family: Ints) -> Episode:
    element, hits = group[0][1].element, seen.hits
    start, end = min(burst.start for _, burst in group), max(burst.end for _, burst in group)
    rows = np.flatnonzero((hits.minute >= start) & (hits.minute < end))
    rows = rows[np.isin(family[rows], [index for index, _ in group])]
    modems = hits.modem[rows]
    is_affected = np.isin(modems, np.concatenate([burst.modems for _, burst in group]))
    unplaced = np.intersect1d(modems, seen.plant.strays(element))
    return Episode(element, taken(hits, rows[is_affected & seen.plant.holds(element, modems)]), unplaced)


def _label_episodes(bursts: list[tuple[int, LabelBurst]], seen: Observations, family: Ints) -> list[Episode]:
    groups: list[list[tuple[int, LabelBurst]]] = []
    for index, found in sorted(bursts, key=lambda pair: -pair[1].burst.score):
        same = (group for group in groups if any(_follows_the_same(found, other) for _, other in group))
        if group := next(same, None):
            group.append((index, found))
        else:
            groups.append([(index, found)])
    episodes, hits = [], seen.hits
    for group in groups:
        leader, is_during = group[0][1], np.zeros(len(family), bool)
        for index, found in group:
            is_during |= (family == index) & (hits.minute >= found.burst.start) & (hits.minute < found.burst.end)
        affected = np.concatenate([found.burst.modems for _, found in group])
        is_affected = np.isin(hits.modem, affected[leader.label.place_of[affected] == leader.value])
        unlabelled = np.intersect1d(hits.modem[is_during], leader.label.unplaced)
        episodes.append(Episode(None, taken(hits, is_during & is_affected), unlabelled, leader))
    return episodes


def _follows_the_same(weaker: LabelBurst, stronger: LabelBurst) -> bool:
    has_its_label = stronger.label.place_of[weaker.burst.modems] == stronger.value
    return weaker.burst.overlaps(stronger.burst, SETTLING_MINUTES) and has_its_label.mean() >= _MOSTLY


def _lone_episodes(hits: Hits, seen: Observations, longest: int) -> list[Episode]:
    spans: list[list[int]] = []
    for burst in sorted(modem_bursts(hits, seen.events(hits), seen.active_hours(hits), seen.known.total, longest)):
        if spans and spans[-1][0] == burst.modem and burst.start <= spans[-1][2] + SETTLING_MINUTES:
            spans[-1][2] = max(burst.end, spans[-1][2])
        else:
            spans.append(list(burst))
    order = hits.modem << 32 | hits.minute
    edges = (np.searchsorted(order, [modem << 32 | start, modem << 32 | end]) for modem, start, end in spans)
    return [Episode(None, taken(hits, slice(first, last))) for first, last in edges]
