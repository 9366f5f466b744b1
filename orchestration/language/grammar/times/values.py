"""What time phrases stand for, before they are placed on the calendar."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any, Literal

from orchestration.language.spans import Match, Spans

DAY = timedelta(days=1)
PARTS_OF_DAY = {
    "early": (0, 6),
    "lunch": (12, 13),
    None: (0, 24),
    "morning": (0, 12),
    "afternoon": (12, 18),
    "evening": (18, 24),
    "night": (18, 30),
}


@dataclass(frozen=True)
class Clock:
    hour: int
    minute: int = 0
    second: int = 0
    # "3pm" and "15:00" are certain; "3:00" is on the 24-hour clock unless its neighbours say otherwise; "3" is bare.
    certainty: Literal["certain", "likely", "bare"] = "certain"
    has_seconds: bool = False
    is_24_hour: bool = False
    is_summer: bool = False  # it was given with a zone such as EDT
    fold: int = 0  # 1 for the second time round, in the hour that repeats
    ends_at: int = 0  # in the question


@dataclass(frozen=True)
class Point:
    """Whatever one time expression names. What it leaves out comes from its neighbours."""

    day: date | None = None
    part: str | None = None
    clock: Clock | None = None
    by_weekday: bool = False
    stretch: tuple[datetime, datetime] | None = None
    moment: datetime | None = None
    is_bare_length: bool = False  # "2 hours", with no "last"

    @property
    def lacks_day(self) -> bool:
        return not (self.day or self.stretch or self.moment)


Mode = Literal["at", "since", "after", "before", "until", "around", "range"]


@dataclass(frozen=True)
class TimePhrase:
    mode: Mode
    first: Point
    second: Point | None = None
    length: timedelta | None = None  # as in "the two hours before noon"


def as_point(match: Match, **named: Any) -> Spans:
    return match.become("point", Point(**named))


def midnight(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(), now.tzinfo)


def ago(now: datetime, length: timedelta) -> datetime:
    """In elapsed time, which local arithmetic is not when the clocks change."""
    return (now.astimezone(UTC) - length).astimezone(now.tzinfo)
