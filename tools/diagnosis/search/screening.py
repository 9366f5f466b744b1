"""A cheap and lenient first pass over the whole plant, for the places that deserve a closer look."""

import numpy as np

from tools.diagnosis.search.baseline import run_starts
from tools.diagnosis.search.plant import Element, Plant
from tools.store.faults import Floats, Hits

FEWEST_MODEMS = 3

_SLOTS = [(width, shift) for width in (16, 96, 576) for shift in (0, width // 2)]  # minutes


def suspects(plant: Plant, hits: Hits, weights: Floats, rates: list[Floats], bar: float) -> set[Element]:
    """`rates` holds each place's usual weight a minute, by level. A score is a Poisson log likelihood ratio."""
    minutes, found = hits.minute - hits.minute.min(), set[Element]()
    for width, shift in _SLOTS:
        slot = (minutes + shift) // width
        firsts = np.flatnonzero(run_starts(hits.modem, slot))
        modems, slots, amounts = hits.modem[firsts], slot[firsts], np.add.reduceat(weights, firsts)
        span = int(slots.max()) + 1
        for index, level in enumerate(plant.levels):
            cell = (level.place_of[modems] + 1) * span + slots  # the first `span` cells are of no known place
            crowded = span + np.flatnonzero(np.bincount(cell)[span:] >= FEWEST_MODEMS)
            places = crowded // span - 1
            seen, usual = np.bincount(cell, amounts)[crowded], rates[index][places] * width
            is_odd = (seen > 2 * usual) & (seen * np.log(seen / usual) - seen + usual > bar)
            found.update(Element(index, place) for place in places[is_odd].tolist())
    return found
