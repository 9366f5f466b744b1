"""Finds bursts of faults, of whatever kinds, that belong to one modem alone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tools.diagnosis.search.baseline import run_starts
from tools.diagnosis.search.stretches import densest_stretch
from tools.store.faults import Floats, Hits, Ints

_FEWEST_EVENTS = 12
_LEAST_RISE = 6.0  # over the modem's own average
_LEAST_PEAK = 3.0  # over what it usually logs in an hour that has any faults
_PRIOR_HOURS = 3
_LEAST_RATE = 0.02  # faults an hour
_LONGEST_LULL = 90  # minutes


class ModemBurst(NamedTuple):
    modem: int
    start: int
    end: int


def modem_bursts(hits: Hits, events: Floats, active: Ints, known_hours: float, longest: int) -> Iterator[ModemBurst]:
    """`hits` is sorted by modem and minute. `events` and `active` hours are each modem's, in all the known hours."""
    opens_hour = run_starts(hits.modem, hits.minute // 60)
    by_hour = np.bincount(np.cumsum(opens_hour) - 1, hits.events)
    plant_peak = (np.minimum(by_hour, _FEWEST_EVENTS).sum() + 2 * _FEWEST_EVENTS) / (len(by_hour) + _FEWEST_EVENTS)

    opens_run = run_starts(hits.modem) | (np.diff(hits.minute, prepend=0) > _LONGEST_LULL)
    edges = np.append(np.flatnonzero(opens_run), len(opens_run))
    for run in np.flatnonzero(np.bincount(np.cumsum(opens_run) - 1, hits.events) >= _FEWEST_EVENTS).tolist():
        rows: Ints = np.arange(edges[run], edges[run + 1])
        modem = int(hits.modem[rows[0]])
        other_events, other_active, other_hours = float(events[modem]), int(active[modem]), known_hours
        while hits.events[rows].sum() >= _FEWEST_EVENTS:
            minutes = hits.minute[rows]
            rate = max(other_events / max(other_hours, 1), _LEAST_RATE) / 60
            # The rate still holds the burst itself, which matters when there is little else.
            rate *= min(1, max(other_hours, 1) / 48)
            start, end, _ = densest_stretch(minutes, hits.events[rows].astype(float), rate, _LONGEST_LULL)
            end = min(end, start + longest)
            inside = (minutes >= start) & (minutes < end)
            seen, hours = int(hits.events[rows[inside]].sum()), (end - 1) // 60 - start // 60 + 1
            other_events, other_hours = other_events - seen, other_hours - hours
            other_active = max(other_active - int(opens_hour[rows[inside]].sum()), 0)
            usual = other_events / max(other_hours, 1) * max((end - start) / 60, 1)
            peak = (other_events + _PRIOR_HOURS * plant_peak) / (other_active + _PRIOR_HOURS)
            if seen < max(_FEWEST_EVENTS, _LEAST_RISE * usual, _LEAST_PEAK * peak):
                break
            yield ModemBurst(modem, start, end)
            rows = rows[~inside]
