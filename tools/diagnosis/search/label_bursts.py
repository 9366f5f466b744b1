"""Finds the bursts that follow a label, such as a firmware, rather than a place."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

import numpy as np

from tools.diagnosis.search.baseline import Baseline
from tools.diagnosis.search.place_bursts import Burst, PlaceSearch
from tools.diagnosis.search.plant import UNKNOWN, Level, Plant
from tools.diagnosis.search.screening import FEWEST_MODEMS
from tools.query.catalogue import plain_name
from tools.store.faults import Ints

_MOST_OF_THE_OTHERS = 0.25  # of the modems without the label that a place's trouble would have hit
_NO_COINCIDENCE = 12.0  # a log likelihood ratio, against the hits falling evenly on their neighbours
_MOSTLY = 0.8  # of the burst
_FIRMWARE = ("firmware", "fw", "software", "swversion", "swrev")
_EDGE_FOR_FIRMWARE = 3.0  # a log likelihood ratio. A model often has one firmware, and firmware is what changes


class LabelBurst(NamedTuple):
    label: Level
    burst: Burst  # its element's place is the label's value

    @property
    def value(self) -> int:
        return self.burst.element.place


def label_bursts(plant: Plant, labels: list[Level], baseline: Baseline, longest: int) -> list[LabelBurst]:
    """Of several labels that fit one burst, the one that best tells the hit from the spared."""
    search = PlaceSearch(Plant(plant.macs, labels), baseline, longest)
    found = [LabelBurst(labels[burst.element.level], burst) for burst in search.each_alone()]
    candidates = [one for one in found if _is_not_of_a_place(one, _hit_during(one.burst, baseline), plant)]
    return list(_best_of_each(candidates, baseline))


def _hit_during(burst: Burst, baseline: Baseline) -> Ints:
    hits = baseline.hits
    return np.unique(hits.modem[(hits.minute >= burst.start) & (hits.minute < burst.end)])


def _is_not_of_a_place(found: LabelBurst, hit: Ints, plant: Plant) -> bool:
    """Its modems are spread out, and their neighbours with other values were spared."""
    values, group, modems = found.label.place_of, plant.neighbourhood, found.burst.modems
    nodes = plant.levels[0].place_of[modems]
    if len(plant.levels) > 1 and np.bincount(nodes + 1, minlength=2)[1:].max() >= _MOSTLY * len(modems):
        return False

    def by_group(some: Ints) -> Ints:
        return np.bincount(group[some], minlength=group.max() + 1)

    is_other = (values != found.value) & (values != UNKNOWN)
    ours, seen, rest = by_group(modems), by_group(hit[is_other[hit]]), by_group(np.flatnonzero(is_other))
    evenly = ours / np.maximum(by_group(found.label.members(found.value)), 1) * rest
    # A node with trouble of its own speaks for neither side, and the burst must not rest on it.
    usual = np.median(seen / np.maximum(rest, 1)) * rest
    is_calm = (seen < FEWEST_MODEMS + 3 * usual) | (seen < _MOST_OF_THE_OTHERS * evenly)
    labelled, others, expected = (float(counts[is_calm].sum()) for counts in (ours, seen, evenly))
    if labelled < _MOSTLY * len(modems) or others >= _MOST_OF_THE_OTHERS * expected:
        return False
    scale = (labelled + others) / (labelled + expected)
    pairs = ((labelled, labelled), (others, expected))
    return sum(count * log(count / (even * scale)) for count, even in pairs if count) >= _NO_COINCIDENCE


def _best_of_each(candidates: list[LabelBurst], baseline: Baseline) -> Iterator[LabelBurst]:
    while candidates:
        leader = max(candidates, key=lambda one: one.burst.score)
        rivals = [one for one in candidates if _is_the_same(one.burst, leader.burst)]
        # They are judged on the same modems, or the label with the fewest gaps would win.
        is_known = np.logical_and.reduce([one.label.place_of != UNKNOWN for one in rivals])
        is_hit = np.zeros(len(is_known), bool)
        is_hit[_hit_during(leader.burst, baseline)] = True
        best = rivals[int(np.argmax([_fit(one, is_hit[is_known], is_known) for one in rivals]))]
        yield best
        candidates = [
            c for c in candidates if all(c is not one for one in rivals) and not _is_the_same(c.burst, best.burst)
        ]


def _is_the_same(one: Burst, other: Burst) -> bool:
    shared = len(np.intersect1d(one.modems, other.modems))
    return one.overlaps(other) and shared > 0


def _fit(found: LabelBurst, is_hit: np.ndarray, is_known: np.ndarray) -> float:
    has_it = found.label.place_of[is_known] == found.value
    counts = ((int(is_hit[side].sum()), int(side.sum())) for side in (has_it, ~has_it))
    likelihood = sum(part * log(part / size) for hit, size in counts for part in (hit, size - hit) if part)
    return likelihood + edge_of(found.label)


def edge_of(label: Level) -> float:
    """How much better another must fit to be blamed instead."""
    return _EDGE_FOR_FIRMWARE * plain_name(label.entity_type.partition(":")[2]).startswith(_FIRMWARE)
