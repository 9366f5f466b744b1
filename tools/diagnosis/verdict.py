"""Plant or home? It weighs a modem's state, its levels and its faults against its neighbours'."""

from typing import Literal, NamedTuple

from tools.diagnosis.neighbours import FEWEST_NEIGHBOURS, Standing, is_crowd
from tools.diagnosis.vitals import Vitals
from tools.query.values import CardVerdict
from tools.store.readings import OFFLINE, ONLINE

Reason = Literal[
    "down_together",
    "left_behind",  # it went down with its neighbours, and most of them are back
    "down_alone",
    "down",  # and nothing says whose fault that is
    "shared_levels",
    "own_levels",
    "levels",  # out of spec, with no neighbours to judge by
    "recovered",
    "well",
    "unpolled",
    "faults",  # the lines decide, as `Standing` has it
]

_OF_STANDING: dict[str, CardVerdict] = {"customer": "home", "plant": "plant", "both": "both"}


class Ruling(NamedTuple):
    verdict: CardVerdict
    reason: Reason = "faults"


def by_faults(standing: Standing, *, is_silent: bool) -> Ruling:
    """Silence after trouble nearby is not health."""
    if standing.verdict in ("quiet", "ordinary"):
        return Ruling("unclear" if is_silent else "healthy")
    return Ruling(_OF_STANDING.get(standing.verdict, "unclear"))


def ruling_now(standing: Standing, vitals: Vitals, neighbours: int, *, is_silent: bool, is_over: bool) -> Ruling:
    """`is_over` says that the trouble which it shared has ended, and that it has been in service since."""
    polled = [level for level in vitals.levels if level.is_out]
    signs = [(level.neighbours_out, level.neighbours_read) for level in polled]
    signs += [(vitals.neighbours_partial, vitals.neighbours_online)] * (vitals.is_partial and vitals.is_polled)
    is_shared = any(is_crowd(others, out_of) for others, out_of in signs)
    is_own = any(out_of >= FEWEST_NEIGHBOURS and not is_crowd(others, out_of) for others, out_of in signs)
    is_chronic = standing.verdict in ("customer", "both")

    if vitals.is_down:
        is_still_out = (
            is_crowd(vitals.neighbours_down, neighbours) and 2 * vitals.neighbours_down >= vitals.down_with_it
        )
        if is_crowd(vitals.down_with_it, neighbours) or (
            is_still_out and vitals.neighbours_down > vitals.neighbours_online
        ):
            # Its last levels are from before the outage, when its neighbours can't be compared.
            verdict: CardVerdict = "both" if is_chronic else "plant"
            return Ruling(verdict, "down_together" if is_still_out else "left_behind")
        if vitals.state == OFFLINE:
            is_alone = vitals.neighbours_online >= FEWEST_NEIGHBOURS and (not vitals.is_stuck or is_own or is_chronic)
            return Ruling("home", "down_alone") if is_alone else Ruling("unclear", "down")
        found = by_faults(standing, is_silent=is_silent)
        return Ruling("unclear", "down") if found.verdict == "healthy" else found
    if vitals.is_stale:
        return Ruling("unclear", "unpolled")
    if is_shared:
        return Ruling("both" if is_own or standing.verdict == "customer" else "plant", "shared_levels")
    if is_own:
        return Ruling("both" if standing.verdict == "both" and not is_over else "home", "own_levels")
    if signs:
        return Ruling("unclear", "levels")
    if is_over and standing.verdict in ("plant", "both", "ordinary"):
        return Ruling("home") if is_chronic else Ruling("healthy", "recovered")
    is_well = standing.verdict in ("quiet", "ordinary") or (standing.verdict == "no_neighbours" and not standing.alone)
    if vitals.state == ONLINE and vitals.is_polled and is_well and not standing.shared:
        return Ruling("healthy", "well")
    return by_faults(standing, is_silent=is_silent and not vitals.is_polled)
