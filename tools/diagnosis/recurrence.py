"""Before and after a repair."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tools.diagnosis.periods import DAY, Period, logged_period, silences, silent_time
from tools.diagnosis.selections import about_faults, any_line, last_line_time, selection_of, undated_lines
from tools.query import EVENTS, Query, Window
from tools.store.dataset import Dataset

_LOOK_BACK = 7 * DAY
_LONGEST_HOURLY = 14 * DAY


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
class Recurrence:
    query: Query  # as it ran
    before: Side
    after: Side
    last_heard: datetime | None  # a line of any kind, at any time up to the end of `after`
    modems_heard: int  # after the repair
    unit: str
    over_time: dict[int, int]
    undated: int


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
    return Recurrence(
        query=query,
        before=side(before),
        after=side(after),
        last_heard=last_line_time(heard.but(windows=(Window(end=since.end),)), data),
        modems_heard=data.totals(heard.but(windows=query.windows)).modems,
        unit=unit,
        over_time={int(start): n for start, n in data.tallies(selection, unit, EVENTS, query.zone).items()},
        undated=undated_lines(selection, data),
    )
