"""What sets a group of modems apart from the rest: places, labels, channels and fields, or nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from math import exp, lgamma, log
from typing import NamedTuple

import numpy as np

from config.knowledge import MODEM
from tools.analysis.members import members, tests_modem
from tools.analysis.state.groups import modems_of, with_states
from tools.analysis.subqueries import lines_of, with_results
from tools.diagnosis.incident_conditions import Mask, matching_incidents
from tools.diagnosis.modems_hit import with_modems_hit
from tools.diagnosis.periods import DAY
from tools.diagnosis.search.label_bursts import edge_of
from tools.diagnosis.search.plant import UNKNOWN, Level, Plant, label_level, mac_number, read_labels, read_plant
from tools.query.catalogue import plain_name
from tools.query.keys import CHANNEL, FIELD, KIND, NOT_THE_STREET, OF_EVERY_LINE, is_of_modem
from tools.query.model import LINES, Count, Diagnose, HitBy, Is, Select, column_of, is_scope, leaves, of_kind
from tools.query.values import Window
from tools.store.dataset import Dataset
from tools.store.frames import texts
from tools.store.tallies import TALLY, tally_frame

STREET = "street"  # of an address

_CHANCE = 0.02  # that a random group is said to share anything at all
_FEWEST, _LEAST_SHARE, _LEAST_ODDS = 3, 0.2, 2.5
_MOST_FOUND, _MOST_FIELDS, _MOST_FIELD_VALUES = 4, 12, 50
_SAMPLE = 2000  # modems on each side, whose lines are read
_HOUSE = re.compile(NOT_THE_STREET)


class Trait(NamedTuple):
    column: str
    value: str
    modems: int  # of the group, that have it
    known: int  # of the group, that have any value
    others: int  # of the rest, that have it
    others_known: int
    kind: str = ""  # of the lines whose field it is


@dataclass
class Shared:
    modems: int
    others: int
    traits: list[Trait] = field(default_factory=list)  # the most telling first
    tried: list[str] = field(default_factory=list)  # columns
    by_chance: Trait | None = None  # a node that all of a very few are on


def in_common(query: Diagnose, data: Dataset, now: datetime) -> Shared:
    ready = with_states(with_results(with_modems_hit(query.matching(), data, now), data), data)
    group = texts(modems_of(ready, (), data)[MODEM])
    incidents = [
        match.incident
        for hit in query.where
        if isinstance(hit, HitBy)
        for match in matching_incidents(with_modems_hit(Select(hit.incident, zone=query.zone), data, now), data, now)
    ]
    numbers = np.array(list(map(mac_number, group)), np.int64)
    plant = read_plant(data, incidents[0].end if len(incidents) == 1 else now, numbers)
    is_in = np.isin(plant.macs, numbers)
    is_judged = _population(query, plant, is_in, data) | is_in
    shared = Shared(len(group), int((is_judged & ~is_in).sum()))
    if len(group) < 2 or not shared.others:
        return shared

    if incidents and not (ready.lines or ready.having):
        kinds = {symptom.kind for incident in incidents for symptom in incident.symptoms}
        lines = Select((Is(KIND, tuple(kinds)),)).during(*(Window(start=i.start, end=i.end) for i in incidents))
    else:
        lines = lines_of(
            ready if ready.lines or ready.having else ready.narrowed(*of_kind(*data.knowledge.fault_kinds)), data
        )
    kind, fields = _fields(lines, plant, is_in, is_judged, data, now)
    asked = {column_of(leaf) for leaf in leaves(*query.where)}  # "the Arris modems" all being Arris is no finding
    levels = [*plant.levels[:-1], *read_labels(data, plant.macs), *_streets(plant, data), *fields]
    is_narrowed = not is_judged.all()  # within "these three nodes", one of them may still stand out
    levels = [one for one in levels if one.entity_type not in asked or (is_narrowed and is_of_modem(one.entity_type))]
    shared.tried = [level.entity_type for level in levels]
    for level, value, among in _telling(levels, is_in, is_judged):
        shared.traits.append(_trait(level, value, is_in, among, kind if level.entity_type.startswith(FIELD) else ""))
    if not shared.traits and len(plant.levels) > 1 and (node := int(plant.levels[0].place_of[is_in][0])) != UNKNOWN:
        trait = _trait(plant.levels[0], node, is_in, is_judged, "")
        shared.by_chance = trait if trait.modems == shared.modems and trait.others < trait.others_known else None
    return shared


def _population(query: Diagnose, plant: Plant, is_in: Mask, data: Dataset) -> Mask:
    """The places and labels that the question keeps to, unless they are all that defines the group."""
    where = [p for p in query.where if tests_modem(p) and not _names_modems(p, data)]
    inside = np.isin(plant.macs, list(map(mac_number, members(MODEM, where, data)))) if where else None
    return inside if inside is not None and (inside & ~is_in).any() else np.ones(len(plant.macs), bool)


def _names_modems(predicate: object, data: Dataset) -> bool:
    if not isinstance(predicate, Is) or predicate.excluded:
        return False
    return (
        not data.entity(predicate.column).is_place
        if is_scope(predicate)
        else data.catalogue[predicate.column].stands_for_modem
    )


def _streets(plant: Plant, data: Dataset) -> Iterator[Level]:
    for column in [c for c in data.catalogue.labels if c.is_address][:1]:
        addresses = label_level(data, column, plant.macs)
        names, index = np.unique(
            [_HOUSE.sub("", name).strip().title() for name in addresses.names], return_inverse=True
        )
        yield Level(STREET, names.tolist(), np.append(index, UNKNOWN).astype(np.int64)[addresses.place_of])


def _fields(
    lines: Select, plant: Plant, is_in: Mask, is_judged: Mask, data: Dataset, now: datetime
) -> tuple[str, list[Level]]:
    """Of the group's commonest kind of line, beside the others' lines of that kind in the week up to then.

    Each modem is given the value of one of its lines, at random, so that a loud modem is no likelier to have any.
    """
    random = np.random.default_rng(0)
    ours, others = (
        Is(MODEM, plant.names(random.permutation(np.flatnonzero(side))[:_SAMPLE]))
        for side in (is_in, is_judged & ~is_in)
    )
    if not (kinds := Counter(data.tallies(lines.narrowed(ours), KIND, Count(LINES)))):
        return "", []
    [(kind, _)] = kinds.most_common(1)
    start = min((window.start or now for window in lines.windows), default=now)
    week = [Window(start=start - 7 * DAY, end=now)] if lines.windows else []
    sides = (lines.narrowed(ours, *of_kind(kind)), Select((others, *of_kind(kind))).during(*week))
    levels = []
    for column in _field_columns(data):
        names: dict[str, int] = {}
        place_of = np.full(len(plant.macs), UNKNOWN)
        for side in sides:
            frame = tally_frame(data, side, [MODEM, column], Count(LINES)).sort_values([MODEM, column])
            frame = frame[frame[column] != ""]
            if frame.empty:
                break
            draws = frame.assign(draw=random.exponential(size=len(frame)) / frame[TALLY]).sort_values("draw")
            for modem, value in draws.drop_duplicates(MODEM)[[MODEM, column]].itertuples(index=False):
                place_of[plant.index(np.array(mac_number(modem)))] = names.setdefault(value, len(names))
        levels += [Level(column, list(names), place_of)] if len(names) > 1 else []
    return kind, levels


def _field_columns(data: Dataset) -> list[str]:
    taken = {plain_name(name) for entity in data.knowledge.entities.values() for name in entity.fields}
    taken |= {*OF_EVERY_LINE, "level", *map(plain_name, data.knowledge.columns["channel"].fields)}
    few = (
        column.key
        for column in data.catalogue.discovered.values()
        if column.key.startswith(FIELD) and plain_name(column.name) not in taken
        if 1 < len(column.values) <= _MOST_FIELD_VALUES and not column.has_more_values
    )
    return [CHANNEL, *few][:_MOST_FIELDS]


def _telling(levels: Sequence[Level], is_in: Mask, is_judged: Mask) -> Iterator[tuple[Level, int, Mask]]:
    """Each must stand out with the earlier ones held fixed, so a node's CMTS is no second finding."""
    tries = sum(np.count_nonzero(np.bincount(level.place_of[is_judged] + 1)[1:]) for level in levels)
    bar, strata, found = log(_CHANCE / max(tries, 1)), [is_judged], set[tuple[str, int]]()

    def strata_for(level: Level) -> list[Mask]:
        """Too few modems have a field for the others of one node to be a guide."""
        return [is_judged] if level.entity_type.startswith(FIELD) else strata

    while len(found) < _MOST_FOUND:
        candidates = [
            (chance - edge_of(level), number, value, part)
            for number, level in enumerate(levels)
            for part, stratum in enumerate(strata_for(level))
            for value, chance in _chances(level, is_in, stratum)
            if chance < bar and (level.entity_type, value) not in found
        ]
        if not candidates:
            return
        _, number, value, among = min(candidates)
        level = levels[number]
        found.add((level.entity_type, value))
        yield level, value, strata_for(level)[among]
        if not level.entity_type.startswith(FIELD):
            sides = (level.place_of == value, (level.place_of != value) & (level.place_of != UNKNOWN))
            strata = [
                part for stratum in strata for side in sides if ((part := stratum & side) & is_in).sum() >= _FEWEST
            ]


def _chances(level: Level, is_in: Mask, stratum: Mask) -> Iterator[tuple[int, float]]:
    """For each value that is markedly commoner in the group, the log of the chance of as many in a random one."""
    is_known = stratum & (level.place_of != UNKNOWN)
    ours, everyone = (
        np.bincount(level.place_of[rows], minlength=len(level.names)) for rows in (is_known & is_in, is_known)
    )
    drawn, size = int(ours.sum()), int(everyone.sum())
    for value in np.flatnonzero(ours >= max(_FEWEST, _LEAST_SHARE * drawn, _LEAST_SHARE / 4 * is_in.sum())).tolist():
        seen, having = int(ours[value]), int(everyone[value])
        if seen * (size - drawn - having + seen) > _LEAST_ODDS * (drawn - seen) * (having - seen):
            terms = [
                _choose(having, n) + _choose(size - having, drawn - n)
                for n in range(seen, min(drawn, having, seen + 200) + 1)
            ]
            yield value, terms[0] + log(sum(exp(term - terms[0]) for term in terms)) - _choose(size, drawn)


def _choose(size: int, drawn: int) -> float:
    return lgamma(size + 1) - lgamma(drawn + 1) - lgamma(size - drawn + 1)


def _trait(level: Level, value: int, is_in: Mask, is_judged: Mask, kind: str) -> Trait:
    tests = (level.place_of == value, level.place_of != UNKNOWN)
    ours, known, others, others_known = (
        int((side & test).sum()) for side in (is_judged & is_in, is_judged & ~is_in) for test in tests
    )
    return Trait(level.entity_type, level.names[value], ours, known, others, others_known, kind)
