"""Finds the bursts of one family of faults that many modems share, and the narrowest place that explains each."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from math import log

import numpy as np

from tools.diagnosis.incident import SETTLING_TIME
from tools.diagnosis.search.baseline import Baseline
from tools.diagnosis.search.plant import UNKNOWN, Element, Plant
from tools.diagnosis.search.screening import FEWEST_MODEMS, suspects
from tools.diagnosis.search.stretches import densest_stretch
from tools.store.faults import Floats, Ints

# Scores are log likelihood ratios. A plant with more places has more coincidences, so its bar is higher.
_BAR = 11.5
_LENIENCE = 4.0  # of the first pass
_LEAST_RISE = 3.0
_LEAST_SHARE, _LEAST_SHARE_ON_THE_FIRST_DAY = 0.02, 0.1  # until then, the daily rhythm is unknown
_MOST_FOR_REPEATS = 50.0  # so that one modem, however loud, can't convict its neighbours
_BENEFIT_OF_DOUBT = 2.0  # for the narrower of two places
_TOGETHER_MINUTES, _TOO_MANY_FOR_CHANCE, _NEARLY_ALL = 5, 3, 0.75
_STRAGGLER_MINUTES, _LOUD_SHARE = 10, 0.2
SETTLING_MINUTES = SETTLING_TIME // timedelta(minutes=1)
_FOREVER = 2**32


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
        self._least_share = _LEAST_SHARE if baseline.known.total >= 24 else _LEAST_SHARE_ON_THE_FIRST_DAY
        self._first_row = np.append(0, np.cumsum(np.bincount(self._hits.modem, minlength=len(plant.macs))))
        self._weights, rates = baseline.rough()
        self._rates = [np.bincount(level.place_of + 1, rates)[1:].astype(float) for level in plant.levels]
        self._suspects = suspects(plant, self._hits, self._weights, self._rates, self._bar - _LENIENCE)
        self.unexplained = np.ones(len(self._hits.modem), bool)

    def bursts(self) -> Iterator[Burst]:
        """From the widest place down. Each burst's hits are set aside, so that nothing is reported twice."""
        for element in sorted(self._suspects, reverse=True):
            while burst := self._strongest(element):
                for narrowest in self._narrowest(burst):
                    self._explain(narrowest)
                    yield narrowest

    @property
    def may_be_plant_wide(self) -> bool:
        return any(element.level > 0 or len(self._plant.levels) == 1 for element in self._suspects)

    def each_alone(self) -> Iterator[Burst]:
        """Every element's bursts, whatever the others have. It is for levels that don't nest."""
        for element in sorted(self._suspects):
            stretches = [(0, _FOREVER)]
            while stretches:
                start, end = stretches.pop()
                if burst := self._strongest(element, start, end):
                    stretches += [(start, burst.start), (burst.end, end)]
                    yield burst

    def set_aside(self, modems: Ints, burst: Burst) -> None:
        rows = self._rows_of(modems)
        self.unexplained[self._during(rows, burst.start - _STRAGGLER_MINUTES, burst.end + _STRAGGLER_MINUTES)] = False

    def _rows_of(self, modems: Ints) -> Ints:
        firsts = self._first_row[modems]
        counts = self._first_row[modems + 1] - firsts
        return np.asarray(np.arange(counts.sum()) + np.repeat(firsts - np.cumsum(counts) + counts, counts))

    def _strongest(self, element: Element, start: int = 0, end: int = _FOREVER) -> Burst | None:
        rows = self._during(self._rows_of(self._plant.members(element)), start, end)
        rate = float(self._rates[element.level][element.place])
        for _ in range(3):  # the densest stretch may be the work of a single modem
            if len(rows) < FEWEST_MODEMS:
                break
            start, end, rough_score = densest_stretch(
                self._hits.minute[rows], self._weights[rows], rate, SETTLING_MINUTES
            )
            if rough_score < self._bar - _LENIENCE:
                break
            burst = self._judge(element, self._plant.members(element), start, min(end, start + self._longest))
            if burst and burst.score >= self._bar:
                return burst
            modems, hits = np.unique(self._hits.modem[self._during(rows, start, end)], return_counts=True)
            if hits.max() < _LOUD_SHARE * hits.sum():
                break
            rows = rows[self._hits.modem[rows] != modems[hits.argmax()]]
        return None

    def _during(self, rows: Ints, start: int, end: int) -> Ints:
        minutes = self._hits.minute[rows]
        return rows[self.unexplained[rows] & (minutes >= start) & (minutes < end)]

    def _judge(self, element: Element, members: Ints, start: int, end: int) -> Burst | None:
        """How much likelier the hits are if some share of these modems were affected than if none were."""
        rows, size = self._rows_of(members), len(members)
        modems, hits = np.unique(self._hits.modem[self._during(rows, start, end)], return_counts=True)
        if len(modems) < FEWEST_MODEMS:
            return None
        usual = self._baseline.usual(modems, rows, start, end)
        for_repeats = np.minimum(-(hits - 1) * np.log(usual.repeat) - np.log(hits), log(_MOST_FOR_REPEATS))
        odds = np.exp(for_repeats) / usual.chance
        shares: Floats = min(len(modems) / size, 0.99) * np.array([1, 0.85, 0.7, 0.5, 0.3])
        scores = np.log1p(shares[:, None] * (odds - 1)).sum(axis=1) + (size - len(modems)) * np.log1p(-shares)
        share, score = shares[scores.argmax()], float(scores.max())
        affected = modems[(share * odds > 1 - share) & (odds > 2)]
        is_clear = (hits / usual.hits).sum() >= _LEAST_RISE * size and share >= self._least_share
        if not is_clear or len(affected) < FEWEST_MODEMS:
            return None
        return Burst(element, start, end, score, affected)

    def _narrowest(self, burst: Burst) -> list[Burst]:
        """The burst itself if it is one event, or else the separate ones below it."""
        children = self._plant.below(burst.element)
        found = (self._strongest(child, burst.start, burst.end) for child in children if child in self._suspects)
        parts = [part for part in found if part]
        if not parts or _began_together(parts, _TOO_MANY_FOR_CHANCE):
            return [burst]
        separate = [narrowest for part in parts for narrowest in self._narrowest(self._in_full(part))]
        return [burst] if self._is_one_event(burst, separate, children) else separate

    def _in_full(self, part: Burst) -> Burst:
        """It may have begun earlier than the wider burst that it was found in, or gone on longer."""
        whole = self._strongest(part.element, 2 * part.start - part.end, 2 * part.end - part.start)
        return whole if whole and whole.overlaps(part) else part

    def _is_one_event(self, burst: Burst, parts: list[Burst], children: list[Element]) -> bool:
        """Each separate incident must clear the bar, so one wide cause beats several narrow ones that fit as well."""
        is_everywhere = {part.element for part in parts} == set(children)
        if _began_together(parts, 2 if is_everywhere else _TOO_MANY_FOR_CHANCE):
            return True
        # Modems whose narrower place is unknown can't speak for either side, unless they are most of the burst.
        members = self._plant.members(burst.element)
        placed = members[self._plant.levels[min(part.element.level for part in parts)].place_of[members] != UNKNOWN]
        if np.isin(burst.modems, placed).mean() < 0.5:
            return True
        whole = self._judge(burst.element, placed, burst.start, burst.end)
        apart = sum(part.score - self._bar for part in parts) + _BENEFIT_OF_DOUBT
        return bool(whole and whole.score - self._bar > apart)

    def _explain(self, burst: Burst) -> None:
        self.set_aside(np.append(self._plant.members(burst.element), self._plant.strays(burst.element)), burst)


def _began_together(parts: list[Burst], fewest: int) -> bool:
    """One fault may hurt the places below it very unequally. Separate faults don't start in the same minutes."""
    starts = np.sort([part.start for part in parts])
    together = int((np.abs(starts - starts[(len(starts) - 1) // 2]) <= _TOGETHER_MINUTES).sum())
    return together >= max(fewest, _NEARLY_ALL * len(parts))
