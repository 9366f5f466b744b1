"""Whether most of an ordinary result comes from one modem or one place, where that is more than its share."""

from collections import Counter, defaultdict

from config.knowledge import MODEM
from tools.analysis.result import Result
from tools.analysis.subqueries import lines_of
from tools.query.model import LINES, Count, Distinct, Form, Is, Query, Select, form_of, is_scope
from tools.query.values import Value
from tools.store.dataset import Dataset
from tools.store.statement import tests_time

_FEWEST, _FEWEST_MODEMS = 10, 5
_MOST_MODEMS, _MOST_LINES = 1000, 100_000  # beyond these the look costs more than the answer did
_MOST_OF_IT, _TIMES_ITS_SHARE = 0.6, 2.0


class Concentration(Value):
    entity_type: str
    entity: str
    part: int
    whole: int
    unit: str  # events, lines or modems
    share_of_modems: float | None = None  # that a place holds, of those in the question's scope


def may_be_concentrated(query: Query, result: Result, data: Dataset) -> bool:
    """Reads nothing from the store."""
    names_modems = any(not s.excluded and not data.knowledge.entities[s.column].is_place for s in query.scopes)
    if names_modems or result.evidence or not isinstance(query, Select) or not _is_plain_tally(query):
        return False
    if query.subject == MODEM:
        is_whole = len(result.rows) == result.total or query.is_ranked
        has_logged = all(row.get("count", 1) for row in result.rows) and query.order == "descending"
        return is_whole and has_logged and _FEWEST <= len(result.rows) <= _MOST_MODEMS
    matched = result.matched
    if query.subject or not matched:
        return False
    return matched.events >= _FEWEST and 1 < matched.modems <= _MOST_MODEMS and matched.lines <= _MOST_LINES


def _is_plain_tally(query: Select) -> bool:
    """Of events, in a scope whose share of the modems is known."""
    is_tally = isinstance(query.measure, Count | Distinct | None) and len(query.group_by) <= 1
    is_of_events = not query.is_topology and len(query.where) > len(query.scopes) and not (query.before or query.after)
    return is_tally and is_of_events and all(is_scope(p) or tests_time(p) for p in query.among)


def find_concentration(query: Query, result: Result, data: Dataset) -> Concentration | None:
    if not may_be_concentrated(query, result, data):
        return None
    if query.subject == MODEM:
        return _in_one_place({str(row[MODEM]): 1 for row in result.rows}, MODEM, query, data)
    unit = LINES if form_of(query) is Form.LINES else query.unit
    selection = lines_of(query, data)
    tallies = data.tallies(selection, MODEM, Count(unit))
    whole, loudest = sum(tallies.values()), max(tallies.keys() - {""}, key=tallies.__getitem__, default="")
    if whole < _FEWEST or not loudest:
        return None
    if tallies[loudest] >= _MOST_OF_IT * whole:
        return Concentration(entity_type=MODEM, entity=loudest, part=tallies[loudest], whole=whole, unit=unit)
    if not (found := _in_one_place(tallies, unit, query, data)):
        return None
    # A line belongs to where its modem was at the time, and the figure must agree with a question about that place.
    there = data.totals(selection.narrowed(Is(found.entity_type, (found.entity,))))
    part = there.lines if unit == LINES else there.events
    return found.but(part=part) if part >= _MOST_OF_IT * whole else None


def _in_one_place(tallies: dict[str, int], unit: str, query: Query, data: Dataset) -> Concentration | None:
    levels = {name: entity.level or 0 for name, entity in data.knowledge.entities.items() if entity.is_place}
    scopes = [scope for scope in query.scopes if not scope.excluded]
    narrowest = min(scopes, key=lambda scope: levels[scope.column], default=None)
    ceiling = levels[narrowest.column] + (len(narrowest.values) > 1) if narrowest else max(levels.values()) + 1
    place_types = sorted((name for name in levels if levels[name] < ceiling), key=levels.__getitem__)
    modems: dict[tuple[str, str], list[str]] = defaultdict(list)
    latest = data.placement.latest_of_types([MODEM], place_types, tallies.keys()) if place_types else {}
    for (_, modem, place_type), place in latest.items():
        modems[place_type, place].append(modem)
    whole, parts = (
        sum(tallies.values()),
        Counter({key: sum(map(tallies.__getitem__, names)) for key, names in modems.items()}),
    )
    for place_type, place in sorted(parts, key=lambda key: levels[key[0]]):
        part = parts[place_type, place]
        if part < _MOST_OF_IT * whole or len(modems[place_type, place]) < _FEWEST_MODEMS:
            continue
        share = data.placement.share_of_modems(place_type, [place]) / _share_in_scope(narrowest, query, data)
        if part >= _TIMES_ITS_SHARE * share * whole:
            return Concentration(
                entity_type=place_type, entity=place, part=part, whole=whole, unit=unit, share_of_modems=share
            )
    return None


def _share_in_scope(narrowest: Is | None, query: Query, data: Dataset) -> float:
    """Never more than it really is, so a doubt makes a place look large and the finding is dropped."""
    share = data.placement.share_of_modems(narrowest.column, narrowest.values) if narrowest else 1.0
    left_out = (s for s in query.scopes if s.excluded and data.knowledge.entities[s.column].is_place)
    return max(share - sum(data.placement.share_of_modems(scope.column, scope.values) for scope in left_out), 1e-9)
