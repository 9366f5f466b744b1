"""What the logs can speak for. A period that they don't cover is never taken for a quiet one."""

from datetime import UTC, datetime, timedelta
from statistics import median
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from tools.query.keys import BY_HOUR
from tools.query.model import LINES, Count, Select
from tools.query.values import Window
from tools.store.dataset import Dataset

HOUR, DAY = timedelta(hours=1), timedelta(days=1)

_BUSY_HOUR = 10  # lines; at that rate an empty hour is no coincidence
_STEADY_HOURS, _STEADY_SHARE = 6, 0.85
_SLACK = 0.02  # the first line comes a little after logging starts


class Period(NamedTuple):
    """In UTC, where subtracting gives elapsed time."""

    start: datetime
    end: datetime

    @classmethod
    def of(cls, window: Window, earliest: datetime, latest: datetime) -> Self:
        """The two defaults stand in for open ends."""
        return cls((window.start or earliest).astimezone(UTC), (window.end or latest).astimezone(UTC))

    @property
    def length(self) -> timedelta:
        return max(self.end - self.start, timedelta())

    @property
    def window(self) -> Window:
        return Window(start=self.start, end=self.end)

    def within(self, other: "Period") -> "Period":
        return Period(max(self.start, other.start), min(self.end, other.end))

    def days_earlier(self, days: int, zone: str) -> "Period":
        """The same hours on the clock."""
        return Period(*((edge.astimezone(ZoneInfo(zone)) - days * DAY).astimezone(UTC) for edge in self))


def logged_period(data: Dataset, now: datetime) -> Period:
    """From the first line to the last, or to now if that is earlier, in whole minutes. Empty if no line has a time."""
    first, last, now = data.coverage.first, data.coverage.last, now.astimezone(UTC)
    if not first or not last:
        return Period(now, now)
    first, last = (edge.astimezone(UTC).replace(second=0, microsecond=0) for edge in (first, last))
    return Period(first, min(now, last + timedelta(minutes=1)))


def latest(length: timedelta, data: Dataset, now: datetime) -> Period:
    """That much time up to now or, when the logs stopped a while ago, up to their end."""
    end = logged_period(data, now).end
    end = now.astimezone(UTC) if now - end < HOUR else end
    return Period(end - length, end)


def covered_part(period: Period, logged: Period) -> Period:
    starts_in_time = logged.start - period.start <= min(period.length * _SLACK, HOUR)
    return period.within(Period(period.start, logged.end) if starts_in_time and logged.length else logged)


def silences(data: Dataset, period: Period) -> list[Period]:
    """The hours in which a steady feed carried no line at all. In sparse logs an empty hour means nothing."""
    around = Window(start=period.start - DAY, end=period.end + DAY)
    tallies = data.tallies(Select().during(around), BY_HOUR, Count(LINES))
    lines = {datetime.fromtimestamp(int(hour), UTC): count for hour, count in tallies.items()}
    if len(lines) < _STEADY_HOURS or median(lines.values()) < _BUSY_HOUR:
        return []
    if sum(hour + HOUR in lines for hour in lines) < _STEADY_SHARE * (len(lines) - 1):
        return []
    first, last = data.coverage.first or period.start, data.coverage.last or period.end
    ends = [max(first, period.start - DAY), *(hour + HOUR for hour in sorted(lines))]
    starts = [*sorted(lines), min(last, period.end + DAY)]
    gaps = (Period(end, start).within(period) for end, start in zip(ends, starts, strict=True) if start - end >= HOUR)
    return [gap for gap in gaps if gap.length]


def silent_time(period: Period, gaps: list[Period]) -> timedelta:
    return sum((gap.within(period).length for gap in gaps), timedelta())
