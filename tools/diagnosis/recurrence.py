"""Before and after a repair."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from config.knowledge import MODEM
from tools.diagnosis.incident import SETTLING_TIME, Incident
from tools.diagnosis.incidents import find_incidents
from tools.diagnosis.periods import DAY, Period, logged_period, silences, silent_time
from tools.diagnosis.selections import about_faults, any_line, last_line_time, selection_of, undated_lines
from tools.query.model import EVENTS, LineFilter, Query, View
from tools.query.values import Window
from tools.store.dataset import Dataset

_LOOK_BACK = 7 * DAY
_LONGEST_HOURLY = 14 * DAY
_FEWEST_TO_STAND_OUT, _TIMES_USUAL, _DEVIATIONS = 4, 2, 3


@dataclass(frozen=True)
class Side:
    """What was logged on one side of the repair."""

    period: Period
    observed: timedelta = timedelta()  # the time that the logs cover
    kinds: dict[str, int] = field(default_factory=dict)
    modems: int = 0
    first: datetime | None = None
    last: datetime | None = None

    @property
    def events(self) -> int:
        return sum(self.kinds.values())

    @property
    def daily(self) -> float:
        return self.events / (self.observed / DAY) if self.observed else 0


@dataclass(frozen=True)
class Course:
    """The incidents either side of the repair."""

    before: tuple[Incident, ...]  # oldest first, as are the others
    after: tuple[Incident, ...]  # with any that went on through the repair
    repaired: Incident | None  # the one that the repair was presumably for

    @property
    def relapses(self) -> list[Incident]:
        return [incident for incident in self.after if self.repaired and incident.cause == self.repaired.cause]


@dataclass(frozen=True)
class Recurrence:
    query: Query  # as it ran
    before: Side
    after: Side
    last_heard: datetime | None  # a line of any kind, at any time up to the end of `after`
    modems_heard: int  # after the repair
    unit: str
    over_time: dict[int, int]
    undated: int
    course: Course | None  # None if there was no call for a search, or it could not cover the question
    usual: float | None  # events in as long a time as `after`, at the rate before the repair and outside incidents

    @property
    def is_above_usual(self) -> bool:
        if self.usual is None:
            return False
        beyond_chance = self.usual + _DEVIATIONS * math.sqrt(self.usual)
        return self.after.events >= max(_FEWEST_TO_STAND_OUT, _TIMES_USUAL * self.usual, beyond_chance)


def recurrence(query: Query, data: Dataset, now: datetime) -> Recurrence | None:
    """The window starts at the repair. None when the question doesn't say when that was."""
    starts = [window.start for window in query.windows if window.start]
    if not starts:
        return None
    ends = [window.end or now for window in query.windows]
    since = Period.of(Window(), min(starts), max(min(starts), min(max(ends), now)))
    query = about_faults(query, data).but(windows=(since.window,), subject=None)
    logged = logged_period(data, now)
    before, after = Period(since.start - _LOOK_BACK, since.start).within(logged), since.within(logged)
    both = Period(since.start - _LOOK_BACK, since.end)
    gaps = silences(data, both)

    def side(period: Period) -> Side:
        if not period.length:
            return Side(period)
        selection = selection_of(query, data, period)
        first = next((line.time for line in data.lines(selection, 1, newest_first=False)), None)
        kinds, modems = data.tallies(selection, "kind", EVENTS), data.totals(selection).modems
        observed = period.length - silent_time(period, gaps)
        return Side(period, observed, kinds, modems, first, last_line_time(selection, data))

    selection = selection_of(query, data, both)
    heard = any_line(selection)
    unit = "hour" if both.within(logged).length <= _LONGEST_HOURLY else "day"
    later = side(after)
    course = _course(query, since, data, now) if later.events else None
    calm = _outside(before, course.before if course else ())
    calm_time = sum((period.length - silent_time(period, gaps) for period in calm), timedelta())
    return Recurrence(
        query=query,
        before=side(before),
        after=later,
        course=course,
        usual=data.totals(selection_of(query, data, *calm)).events * (later.observed / calm_time)
        if calm_time
        else None,
        last_heard=last_line_time(heard.but(windows=(Window(end=since.end),)), data),
        modems_heard=data.totals(heard.but(windows=query.windows)).modems,
        unit=unit,
        over_time={int(start): n for start, n in data.tallies(selection, unit, EVENTS, query.zone).items()},
        undated=undated_lines(selection, data),
    )


def _course(query: Query, since: Period, data: Dataset, now: datetime) -> Course | None:
    kinds = query.lines.kinds
    if query.thresholds or query.lines != LineFilter(kinds=kinds) or not {*kinds} <= {*data.knowledge.fault_kinds}:
        return None
    both = Period(since.start - _LOOK_BACK, since.end)
    found = find_incidents(query.but(view=View.INCIDENTS, windows=(both.window,)), data, now)
    if found.is_cut_short:
        return None
    is_of_modems = any(not s.excluded and not data.knowledge.entities[s.entity_type].is_place for s in query.scopes)
    # One home's trouble is not its node's.
    incidents = sorted((i for i in found.incidents if is_of_modems or i.entity_type != MODEM), key=lambda i: i.start)
    before = tuple(i for i in incidents if i.start < since.start)
    after = tuple(i for i in incidents if i.is_open or i not in before or i.end > since.start + SETTLING_TIME)
    # A modem is repaired for its own trouble, be that a burst or steady noise, sooner than for its node's.
    own = [incident for incident in before if incident.entity_type == MODEM]
    candidates = own if own or (is_of_modems and found.chronic) else before
    return Course(before, after, candidates[-1] if candidates else None)


def _outside(period: Period, incidents: tuple[Incident, ...]) -> list[Period]:
    parts, start = [], period.start
    for incident in incidents:
        parts.append(Period(start, min(incident.start, period.end)))
        start = max(start, incident.end)
    return [part for part in (*parts, Period(start, period.end)) if part.length]
