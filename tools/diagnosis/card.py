"""One modem: where it is, what it has logged, and whether the trouble is its own."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from config.knowledge import MODEM
from tools.analysis.members import members, tests_modem
from tools.analysis.result import Move
from tools.analysis.subqueries import lines_of, resolved
from tools.diagnosis.causes import RECOVERY_KINDS
from tools.diagnosis.neighbours import FEWEST_NEIGHBOURS, Neighbourhood, Standing
from tools.diagnosis.periods import DAY, Period, covered_part, latest, logged_period
from tools.diagnosis.selections import about_faults, refuse_recurring_times, undated_lines
from tools.query.keys import KIND
from tools.query.model import Diagnose, Is, Select, of_kind
from tools.query.values import Window
from tools.store import history
from tools.store.dataset import Dataset, Line
from tools.store.history import Activity

REGISTRATION = "online"

_DEFAULT_SPAN = 7 * DAY
_LULL = timedelta(minutes=30)  # a longer one ends an episode


class Place(NamedTuple):
    entity_type: str
    name: str
    neighbours: int


@dataclass
class Episode:
    """Faults that came close together, or a registration."""

    start: datetime
    end: datetime
    is_registration: bool
    kinds: Counter[str] = field(default_factory=Counter)
    neighbours: int = 0  # how many were in the same burst


@dataclass
class Card:
    query: Diagnose  # as it ran
    modems: list[str]  # all that the question leads to; the rest is filled in only when that is one
    wiring: dict[str, list[str]] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    last_line: Line | None = None
    kinds: Counter[str] = field(default_factory=Counter)
    undated: int = 0
    shared: list[Activity] = field(default_factory=list)
    alone: list[Activity] = field(default_factory=list)
    episodes: list[Episode] = field(default_factory=list)
    place: Place | None = None
    shared_in: str = ""  # the place of its latest shared burst, which it may have left since
    standing: Standing = field(default_factory=lambda: Standing("no_neighbours"))
    silent_since_burst: Period | None = None  # an offline modem can't report its own faults

    @property
    def last_seen(self) -> datetime | None:
        return self.last_line.time if self.last_line else None


def modem_card(query: Diagnose, data: Dataset, now: datetime) -> Card:
    refuse_recurring_times(query)
    whose = tuple(filter(tests_modem, resolved(query, data).conditions))
    modems = sorted(members(MODEM, whose, data)) if whose else []
    if len(modems) != 1:
        return Card(query, modems)
    logged = logged_period(data, now)
    periods = [Period.of(window, logged.start, logged.end) for window in query.windows]
    if not periods and logged.length:
        recent = latest(_DEFAULT_SPAN, data, now)
        periods = [Period(covered_part(recent, logged).start, recent.end)]
    modem = Is(MODEM, tuple(modems))
    query = query.but(where=(modem, *query.lines), group_by=()).during(*(period.window for period in periods))
    query = about_faults(query, data)
    selection = lines_of(query, data)

    card = Card(query, modems, _wiring(modems[0], data))
    card.last_line = next(iter(data.lines(Select((modem,)).during(Window(end=now)), 1, newest_first=True)), None)
    card.kinds = Counter(data.tallies(selection, KIND))
    if periods:
        card.undated = undated_lines(selection, data)
        _add_history(card, selection, Period(min(periods).start, max(period.end for period in periods)), data)
    return card


def _wiring(modem: str, data: Dataset) -> dict[str, list[str]]:
    """Places from the narrowest, then what is behind the modem."""
    levels = {name: entity.level for name, entity in data.knowledge.entities.items() if entity.level}
    ordered = sorted(levels, key=lambda name: (levels[name] < 0, abs(levels[name])))
    return {name: found for name in ordered if (found := sorted(data.topology.related(MODEM, [modem], name)))}


def _add_history(card: Card, selection: Select, period: Period, data: Dataset) -> None:
    [modem] = card.modems
    places = [(name, found[0]) for name, found in card.wiring.items() if data.knowledge.entities[name].is_place]
    for place_type, _ in places[:1]:
        earlier = data.topology.history(MODEM, modem, place_type)[1:2]
        card.moves = [Move(name=modem, earlier_parent=parent, last_seen=seen) for parent, seen in earlier]

    lines = lines_of(card.query.but(where=card.query.lines), data).where  # of any modem, at any time

    def neighbourhood(place_type: str, name: str) -> Neighbourhood:
        return Neighbourhood(Is(place_type, (name,)), modem, lines, period, data)

    candidates = ((place, neighbourhood(*place)) for place in places)
    (place_type, name), home = next((c for c in candidates if c[1].size >= FEWEST_NEIGHBOURS), (("", ""), None))
    faults = history.activity(data, selection, place_type or None)
    crowds: dict[Activity, int] = {}
    if home:
        # A modem that was moved is judged, for each fault, beside the neighbours that it had then.
        homes = {place: neighbourhood(place_type, place) for place in {item.place for item in faults} - {name}}
        crowds = _crowds_around(faults, homes | {name: home})
    card.shared = [item for item in faults if item in crowds]
    card.alone = [item for item in faults if item not in crowds]
    if home:
        card.place = Place(place_type, name, home.size)
        card.standing = home.standing(card.shared, card.alone)
        card.shared_in = card.shared[-1].place if card.shared else name
        card.silent_since_burst = _burst_since(card.last_line, home)
    registrations = history.activity(data, selection.with_lines(of_kind(REGISTRATION)), None)
    card.episodes = _episodes(sorted({*faults, *registrations}, key=lambda item: (item.first, item.kind)), crowds)


def _crowds_around(faults: Sequence[Activity], homes: dict[str, Neighbourhood]) -> dict[Activity, int]:
    own_events: Counter[int] = Counter()
    for item in faults:
        own_events[item.slot] += item.events
    return {
        item: homes[item.place].bursts[item.slot].modems
        for item in faults
        if homes[item.place].shares(item.slot, own_events)
    }


def _burst_since(last_line: Line | None, home: Neighbourhood) -> Period | None:
    for burst in home.burst_periods()[-1:]:
        if not last_line or not last_line.time:
            return burst
        if last_line.time < (burst.start if last_line.kind in RECOVERY_KINDS else burst.end):
            return burst
    return None


def _episodes(items: Sequence[Activity], crowds: dict[Activity, int]) -> list[Episode]:
    episodes: list[Episode] = []
    open_ones: dict[bool, Episode] = {}
    for item in items:
        is_registration = item.kind == REGISTRATION
        episode = open_ones.get(is_registration)
        if not episode or item.first - episode.end > _LULL:
            episode = open_ones[is_registration] = Episode(item.first, item.last, is_registration)
            episodes.append(episode)
        episode.end = max(episode.end, item.last)
        episode.kinds[item.kind] += item.events
        episode.neighbours = max(episode.neighbours, crowds.get(item, 0))
    return episodes
