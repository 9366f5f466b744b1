"""What is usual for each modem. Whatever stretch of time is being judged is left out of its own baseline."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tools.diagnosis.search.plant import Plant
from tools.diagnosis.search.stretches import HICCUP_MINUTES
from tools.store.faults import Floats, History, Hits, Ints

# Until the logs show otherwise, a modem has a fault of one family in three hours of a hundred.
_TYPICAL_SHARE, _LEAST_SHARE, _MOST_SHARE = 0.03, 0.0001, 0.95
_PRIOR_HOURS = 2  # how many hours with faults it takes for a neighbourhood's own record to count as much as the plant's
_LEAST_REPEAT, _MOST_REPEAT = 0.1, 0.99
_LONG_BURST_HOURS, _LOUD = 6, 4


def run_starts(*columns: Ints, beyond: int = 1) -> NDArray[np.bool_]:
    """In sorted rows, marks the first of each run of equal ones (or the first `beyond` of them)."""
    starts = np.ones(len(columns[0]), bool)
    starts[beyond:] = np.logical_or.reduce([column[beyond:] != column[:-beyond] for column in columns])
    return starts


def taken(hits: Hits, rows: Ints | NDArray[np.bool_] | slice) -> Hits:
    return Hits(*(column[rows] for column in hits))


class KnownTime(NamedTuple):
    """The hours that the logs cover."""

    hours: Ints
    shares: Floats  # the first and the last are covered only in part

    @property
    def total(self) -> float:
        return float(self.shares.sum())

    def outside(self, start: int, end: int) -> float:
        """Leaving out every hour that these minutes touch."""
        return float(self.shares[(self.hours < start // 60) | (self.hours > (end - 1) // 60)].sum())


class Usual(NamedTuple):
    """For each of some modems, in some stretch of time."""

    chance: Floats  # of any hit
    repeat: Floats  # of another, after each
    hits: Floats


class Baseline:
    """For one family of faults, whose hits are sorted by modem and minute."""

    def __init__(self, plant: Plant, hits: Hits, history: History, known: KnownTime) -> None:
        self.hits = hits
        self.known = known
        self._group = plant.neighbourhood
        self._opens_hour = run_starts(hits.modem, hits.minute // 60)
        size = len(plant.macs)
        self._active = np.bincount(history.modem, history.hours, size)
        self._active = self._active + np.bincount(hits.modem[self._opens_hour], minlength=size)
        self._hits = np.bincount(history.modem, history.lines, size) + np.bincount(hits.modem, minlength=size)
        self._group_active, self._group_size = np.bincount(self._group, self._active), np.bincount(self._group)
        self._active_hours = np.sort(hits.minute[self._opens_hour] // 60)
        self._plant_active = float(self._active.sum())
        self._hits_that_hour = np.bincount(cell := np.cumsum(self._opens_hour) - 1)[cell]
        self._repeat = self._repeat_chance()

    def usual(self, modems: Ints, rows: Ints, start: int, end: int) -> Usual:
        """`modems` is sorted, and `rows` are all the hits of the place that holds them."""
        first, last = start // 60, (end - 1) // 60
        hours = self.known.outside(start, end)
        rows = rows[(self.hits.minute[rows] // 60 >= first) & (self.hits.minute[rows] // 60 <= last)]
        left_out, active_left_out = self.hits.modem[rows], self.hits.modem[rows[self._opens_hour[rows]]]

        plant_active = self._plant_active - int(_between(self._active_hours, first, last))
        plant_share = max((plant_active + 1) / (len(self._group) * hours + 1 / _TYPICAL_SHARE), _LEAST_SHARE)
        groups = self._group[modems]
        group_active = self._group_active[groups] - _between(np.sort(self._group[active_left_out]), groups, groups)
        share = (group_active + _PRIOR_HOURS) / (self._group_size[groups] * hours + _PRIOR_HOURS / plant_share)
        own_active = self._active[modems] - _between(active_left_out, modems, modems)
        share = np.clip(np.maximum(share, (own_active - 1) / max(hours, 1)), _LEAST_SHARE, _MOST_SHARE)

        length = (end - start + HICCUP_MINUTES) / 60
        length *= 1 + min(length / max(hours, 1), 1)  # a baseline little longer than the stretch may well be too low
        chance = 1 - (1 - share) ** length
        own_hits = (self._hits[modems] - _between(left_out, modems, modems)) / max(hours, 1) * length
        hits = np.maximum(np.where(own_active > _PRIOR_HOURS, own_hits, 0), chance / (1 - self._repeat))
        return Usual(chance, np.minimum(1 - chance / hits, _MOST_REPEAT), hits)

    def _repeat_chance(self) -> float:
        """How bursty ordinary faults are, from the hours in which a quiet modem had them and its neighbours did not."""
        opening = np.flatnonzero(self._opens_hour)
        modems, hours = self.hits.modem[opening], self.hits.minute[opening] // 60
        _, cell, crowds = np.unique(self._group[modems] << 32 | hours, return_inverse=True, return_counts=True)
        is_ordinary = crowds[cell] <= np.maximum(1, 0.03 * self._group_size[self._group[modems]])
        is_ordinary &= self._active[modems] <= max(2, 0.1 * self.known.total)
        ordinary = np.minimum(self._hits_that_hour[opening[is_ordinary]], 8)
        return max(1 - (len(ordinary) + 3) / (float(ordinary.sum()) + 4), _LEAST_REPEAT)

    def rough(self) -> tuple[Floats, Floats]:
        """A weight for each hit, and each modem's usual weight a minute, for finding where and when to look.

        The rates err low. The weights keep a modem that is loud, now or always, from drowning out its neighbours.
        """
        hours = max(self.known.total, 1)
        _, by_hour = np.unique(self._active_hours, return_counts=True)
        busiest = np.sort(by_hour)[::-1][: min(_LONG_BURST_HOURS, int(hours) // 2 + 1)]
        plant_share = max((self._plant_active - busiest.sum()) / (len(self._group) * hours), _LEAST_SHARE)
        group_share = (self._group_active / np.maximum(self._group_size, 1) - _PRIOR_HOURS) / hours
        typical = np.maximum(group_share, plant_share)[self._group] / (1 - self._repeat)
        own = np.maximum(typical, self._hits / hours * (1 - _LONG_BURST_HOURS / np.maximum(self._active, 1)))
        scale = np.minimum(1, _LOUD * typical / own)
        most_an_hour = _LOUD * np.maximum(1, _LOUD * own[self.hits.modem])
        return scale[self.hits.modem] * np.minimum(1, most_an_hour / self._hits_that_hour), scale * own / 60


def _between(ordered: Ints, low: int | Ints, high: int | Ints) -> Ints:
    return np.asarray(np.searchsorted(ordered, high, "right") - np.searchsorted(ordered, low))
