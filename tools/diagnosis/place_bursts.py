"""Finds the bursts of one family of faults that many modems share, and the narrowest place that explains each."""

from dataclasses import dataclass
from math import log

import numpy as np

from tools.diagnosis.baseline import Baseline, Floats, densest_stretch, run_starts
from tools.diagnosis.plant import UNKNOWN, Element, Plant
from tools.store.faults import Ints

# Scores are log likelihood ratios. A plant with more places has more coincidences, so its bar is higher.
_BAR = 11.5
_FEWEST_MODEMS, _LEAST_SHARE, _LEAST_RISE = 3, 0.02, 3.0
_MOST_FOR_REPEATS = 50.0  # so that one modem, however loud, can't convict its neighbours
_HITS_THAT_COUNT = 4  # of one modem at one time, when looking for a burst's edges
_SCREEN_SLOTS = [(width, shift) for width in (12, 48, 192, 768) for shift in (0, width // 2)]  # minutes
_BENEFIT_OF_DOUBT = 2.0  # for the narrower of two places
_TOGETHER_MINUTES, _NEARLY_ALL = 5, 0.75
_STRAGGLER_MINUTES = 10


@dataclass(frozen=True)
class Burst:
    element: Element
    start: int
    end: int
    score: float
    modems: Ints

    def overlaps(self, other: "Burst", slack: int = 0) -> bool:
        return self.start < other.end + slack and other.start < self.end + slack


class PlaceSearch:
    def __init__(self, plant: Plant, baseline: Baseline, longest: int) -> None:
        self._plant, self._baseline, self._hits, self._longest = plant, baseline, baseline.hits, longest
        self._bar = _BAR + log(sum(len(level.names) for level in plant.levels))
        self._rows: dict[Element, Ints] = {}
        self._rates = [np.bincount(level.place_of + 1, baseline.rough_rate)[1:] for level in plant.levels]
        self._weights = np.minimum(1, _HITS_THAT_COUNT / baseline.hits_that_hour)
        self._weights *= np.minimum(1, 4 * np.median(baseline.rough_rate) / baseline.rough_rate[self._hits.modem])
        self.unexplained = np.ones(len(self._hits.modem), bool)

    def bursts(self) -> list[Burst]:
        """Takes the strongest, sets aside the hits that it explains, and looks again at the places that had any."""
        found: list[Burst] = []
        waiting = {element: burst for element in self._suspects() if (burst := self._strongest(element))}
        while waiting:
            burst = self._narrowest(max(waiting.values(), key=lambda burst: burst.score))
            found.append(burst)
            explained = self._explain(burst)
            for level in range(len(self._plant.levels)):
                for place in np.unique(self._plant.levels[level].place_of[explained]).tolist():
                    element = Element(level, place)
                    if waiting.pop(element, None) and (another := self._strongest(element)):
                        waiting[element] = another
        return found

    def _suspects(self) -> set[Element]:
        """A cheap and lenient first pass, over fixed slots of several lengths."""
        modem, suspects = self._hits.modem, set[Element]()
        minute = self._hits.minute - self._hits.minute.min()
        for width, shift in _SCREEN_SLOTS:
            slot = (minute + shift) // width
            first = np.flatnonzero(run_starts(modem, slot))
            modems, slots = modem[first], slot[first]
            hits = np.minimum(np.diff(first, append=len(modem)), _HITS_THAT_COUNT)
            span = int(slots.max()) + 1
            for index, level in enumerate(self._plant.levels):
                cell = (level.place_of[modems] + 1) * span + slots
                crowded = np.flatnonzero(np.bincount(cell)[span:] >= _FEWEST_MODEMS)
                seen, places = np.bincount(cell, hits)[span:][crowded], crowded // span
                usual = self._rates[index][places] * width
                is_odd = (seen > 2 * usual) & (seen * np.log(seen / usual) - seen + usual > self._bar - 4)
                suspects.update(Element(index, place) for place in places[is_odd].tolist())
            # The cap hides a surge from modems that are always noisy.
            surge = np.diff(first, append=len(modem)) > 8 + 2 * _LEAST_RISE * width * self._baseline.rough_rate[modems]
            for index, level in enumerate(self._plant.levels):
                cells, crowds = np.unique(level.place_of[modems[surge]] * span + slots[surge], return_counts=True)
                places = cells[crowds >= _FEWEST_MODEMS] // span
                suspects.update(Element(index, place) for place in places[places != UNKNOWN].tolist())
        return suspects

    def _rows_of(self, element: Element) -> Ints:
        if element not in self._rows:
            self._rows[element] = np.flatnonzero(self._plant.holds(element, self._hits.modem))
        return self._rows[element]

    def _strongest(self, element: Element, near: Burst | None = None) -> Burst | None:
        rows = self._rows_of(element)
        rows = self._during(rows, near.start, near.end) if near else rows[self.unexplained[rows]]
        rows = rows[np.argsort(self._hits.minute[rows], kind="stable")]
        rate = float(self._rates[element.level][element.place])
        for _ in range(3):  # the densest stretch may be the work of a single modem
            if len(rows) < _FEWEST_MODEMS:
                break
            minutes = self._hits.minute[rows]
            start, end = densest_stretch(minutes, self._weights[rows], rate, self._longest)
            if burst := self._judge(element, start, end, 0 if near else self._bar):
                return burst
            inside = self._hits.modem[rows[(minutes >= start) & (minutes < end)]]
            loudest = np.unique(inside, return_counts=True)
            rows = rows[self._hits.modem[rows] != loudest[0][loudest[1].argmax()]]
        return None

    def _during(self, rows: Ints, start: int, end: int) -> Ints:
        minutes = self._hits.minute[rows]
        return rows[self.unexplained[rows] & (minutes >= start) & (minutes < end)]

    def _judge(self, element: Element, start: int, end: int, bar: float, among: Ints | None = None) -> Burst | None:
        """How much likelier the hits are if some share of the place's modems were affected than if none were."""
        rows, size = self._rows_of(element), self._plant.size(element)
        modems, hits = np.unique(self._hits.modem[self._during(rows, start, end)], return_counts=True)
        if among is not None:
            size, hits, modems = len(among), hits[np.isin(modems, among)], modems[np.isin(modems, among)]
        if len(modems) < _FEWEST_MODEMS:
            return None
        usual = self._baseline.usual(modems, rows, start, end)
        for_repeats = np.minimum(-(hits - 1) * np.log(usual.repeat) - np.log(hits), log(_MOST_FOR_REPEATS))
        odds = np.exp(for_repeats) / usual.chance
        shares: Floats = min(len(modems) / size, 0.99) * np.array([1, 0.85, 0.7, 0.5, 0.3])
        scores = np.log1p(shares[:, None] * (odds - 1)).sum(axis=1) + (size - len(modems)) * np.log1p(-shares)
        share, score = shares[scores.argmax()], float(scores.max())
        affected = modems[(share * odds > 1 - share) & (odds > 2)]
        is_clear = (hits / usual.hits).sum() >= _LEAST_RISE * size and share >= _LEAST_SHARE
        if score < bar or not is_clear or len(affected) < _FEWEST_MODEMS:
            return None
        return Burst(element, start, end, score, affected)

    def _narrowest(self, burst: Burst) -> Burst:
        """Each separate incident must clear the bar, so one wide cause beats several narrow ones that fit as well."""
        children = self._plant.below(burst.element)
        parts = [part for child in children if (part := self._strongest(child, near=burst))]
        parts = [part for part in parts if part.score >= self._bar]
        if not parts or _began_together(parts, len(children)):
            return burst
        # Modems whose narrower place is unknown can't speak for either side, unless they are most of the burst.
        placed = np.concatenate([self._plant.members(child) for child in children])
        if np.isin(burst.modems, placed).mean() < 0.5:
            return burst
        whole = self._judge(burst.element, burst.start, burst.end, 0, among=placed)
        if whole and whole.score - self._bar > sum(part.score - self._bar for part in parts) + _BENEFIT_OF_DOUBT:
            return burst
        return self._narrowest(max(parts, key=lambda part: part.score))

    def _explain(self, burst: Burst) -> Ints:
        start, end = burst.start - _STRAGGLER_MINUTES, burst.end + _STRAGGLER_MINUTES
        rows = np.flatnonzero((self._hits.minute >= start) & (self._hits.minute < end))
        modems = self._hits.modem[rows]
        rows = rows[self._plant.holds(burst.element, modems) | self._plant.may_hold(burst.element, modems)]
        self.unexplained[rows] = False
        return self._hits.modem[rows]


def _began_together(parts: list[Burst], children: int) -> bool:
    """One fault may hurt the places below it very unequally. Separate faults don't start in the same minutes."""
    starts = np.array([part.start for part in parts])
    together = int((np.abs(starts - np.sort(starts)[(len(starts) - 1) // 2]) <= _TOGETHER_MINUTES).sum())
    return together >= max(2, _NEARLY_ALL * children)
