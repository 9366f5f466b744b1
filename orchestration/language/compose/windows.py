"""From a question's time phrases to exact windows."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from orchestration.language.grammar.times.values import DAY, PARTS_OF_DAY, Clock, Point, TimePhrase, midnight
from orchestration.language.problems import Choice, reworded, unclear
from tools.query.values import Window

_AROUND = timedelta(minutes=30)
_EARLIEST, _LATEST = datetime(1900, 1, 1, tzinfo=UTC), datetime(2900, 1, 1, tzinfo=UTC)

# Always in UTC: local times compare by their wall clock, which is wrong in the hour that repeats.
Interval = tuple[datetime, datetime]


class Calendar:
    def __init__(self, question: str, now: datetime, *, is_list: bool) -> None:
        """`is_list`: the phrases are joined by "and", so they add up. Otherwise each narrows the others."""
        self._is_list = is_list
        self._question = question
        self._now = now

    def windows(
        self, wanted: Sequence[TimePhrase], unwanted: Sequence[TimePhrase], earlier: Sequence[Window], *, widen: bool
    ) -> tuple[Window, ...]:
        """`earlier` is what the thread asked about. It lends its day to "just the morning"."""
        kept = [(window.start or _EARLIEST, window.end or _LATEST) for window in earlier]
        intervals = self._combined(wanted, self._day_of(kept)) if wanted else kept or [(_EARLIEST, _LATEST)]
        if wanted and widen:
            intervals += kept
        for start, end in self._combined(unwanted, self._day_of(intervals)) if unwanted else []:
            intervals = [piece for low, high in intervals for piece in ((low, min(high, start)), (max(low, end), high))]
        intervals = _merged([(start, end) for start, end in intervals if start < end])
        if not intervals:
            raise unclear("Those times leave nothing in between. Which period do you mean?")
        if intervals[0][0] > self._now:
            raise unclear("That time hasn't come yet. Which period do you mean?")
        return tuple(self._window(*interval) for interval in intervals)

    def shifted(self, earlier: Sequence[Window], days: int) -> tuple[Window, ...]:
        def shift(time: datetime | None) -> datetime | None:
            return time and time.astimezone(self._now.tzinfo) + days * DAY

        return tuple(Window(start=shift(window.start), end=shift(window.end)) for window in earlier)

    def _window(self, start: datetime, end: datetime) -> Window:
        return Window(start=None if start == _EARLIEST else start, end=None if end == _LATEST else end)

    def _day_of(self, intervals: Sequence[Interval]) -> Point | None:
        if len(intervals) != 1:
            return None
        start, end = (time.astimezone(self._now.tzinfo) for time in intervals[0])
        if end <= midnight(start.date() + DAY, self._now):
            return Point(day=start.date())
        is_night = start.hour >= 18 and end <= midnight(start.date() + DAY, self._now).replace(hour=6)
        return Point(day=start.date(), part="night") if is_night else None

    def _combined(self, phrases: Sequence[TimePhrase], earlier_day: Point | None) -> list[Interval]:
        dayless = [p for p in phrases if p.first.lacks_day and (not p.second or p.second.lacks_day)]
        dated = [phrase for phrase in phrases if phrase not in dayless]
        if not dayless:
            return self._joined(dated, [self.interval(phrase) for phrase in dated])
        if any(phrase.mode != "at" or not phrase.first.day for phrase in dated):
            raise unclear("I can read hours on a single day, but not on each day of a period. Which day do you mean?")
        days = [phrase.first for phrase in dated]
        if not days and earlier_day and all(phrase.mode != "since" for phrase in dayless):
            days = [earlier_day]
        if not days:
            return self._joined(dayless, [self.interval(phrase) for phrase in dayless])
        return [interval for day in days for interval in self._joined(dayless, [self._on(day, p) for p in dayless])]

    def _joined(self, phrases: Sequence[TimePhrase], intervals: list[Interval]) -> list[Interval]:
        periods: list[Interval] = []
        bounds: list[Interval] = []
        for phrase, interval in zip(phrases, intervals, strict=True):
            is_period = self._is_list and phrase.mode in ("at", "around", "range")
            (periods if is_period else bounds).append(interval)
        return [
            (max([start, *(low for low, _ in bounds)]), min([end, *(high for _, high in bounds)]))
            for start, end in periods or [(_EARLIEST, _LATEST)]
        ]

    def _on(self, day: Point, phrase: TimePhrase) -> Interval:
        first = replace(phrase.first, day=day.day, part=phrase.first.part or day.part)
        start, end = self.interval(replace(phrase, first=first))
        day_start, day_end = self._bounds(day)
        if phrase.length:
            return start, end
        if phrase.mode in ("since", "after"):
            return start, min(end, day_end)
        return (day_start, end) if phrase.mode in ("before", "until") else (start, end)

    def interval(self, phrase: TimePhrase) -> Interval:
        if phrase.second:
            return self._range(phrase.first, phrase.second)
        point, now = phrase.first, self._now.astimezone(UTC)
        if point.moment and phrase.mode in ("since", "before"):
            point = replace(point, day=None)
        if (
            point.day
            and point.clock
            and point.clock.hour == 0 == point.clock.minute
            and phrase.mode in ("before", "until")
        ):
            point = replace(point, clock=replace(point.clock, hour=24))
        start, end = self._bounds(point)
        if phrase.length:
            return (start - phrase.length, start) if phrase.mode == "before" else (end, end + phrase.length)
        match phrase.mode:
            case "since":
                return start, max(now, start + timedelta(seconds=1))
            case "after":
                return end, max(now, end + timedelta(seconds=1))
            case "before":
                return _EARLIEST, start
            case "until":
                return _EARLIEST, end
            case "around" if start == end:
                return start - _AROUND, start + _AROUND
        return start, end

    def _range(self, first: Point, second: Point) -> Interval:
        if first.clock and second.clock:
            is_a_working_day = (
                first.clock.certainty == second.clock.certainty == "bare" and first.clock.hour > second.clock.hour
            )
            if is_a_working_day and not (first.part or second.part):  # "9 to 5"
                first = replace(first, clock=replace(first.clock, certainty="certain"))
        if first.clock and second.clock:
            opens, closes = _nearest(first.clock, second.clock, -1), _nearest(second.clock, first.clock, 1)
            first, second = replace(first, clock=opens), replace(second, clock=closes)
        if second.clock and first.clock and first.clock.certainty == "bare":
            first = replace(first, part=first.part or second.part)
        if second.clock and second.clock.hour == 12 and second.clock.certainty != "certain":  # "9 to 12 in the morning"
            second = replace(
                second, part={"morning": "afternoon", "evening": "night"}.get(second.part or "", second.part)
            )
        if first.lacks_day and second.day and second.clock and (second.clock.hour, second.clock.minute) == (0, 0):
            second = replace(second, clock=replace(second.clock, hour=24))  # "10pm to midnight on the 5th"
        if first.lacks_day and second.day:
            first = replace(first, day=second.day, part=first.part or second.part, by_weekday=False)
            if self._bounds(first)[0] >= self._bounds(second)[1]:
                first = replace(first, day=second.day - DAY)
        start = self._bounds(first)[0]
        if second.lacks_day:
            day = start.astimezone(self._now.tzinfo).date()
            if second.clock and first.clock:
                opens = Clock(start.astimezone(self._now.tzinfo).hour, first.clock.minute)
                second = replace(second, clock=_nearest(second.clock, opens, 1))
            second = replace(second, day=day)
            second = second if self._bounds(second)[1] > start else replace(second, day=day + DAY)
        end = self._bounds(second)[1]
        if start >= end and first.by_weekday and first.day:
            start = self._bounds(replace(first, day=first.day - 7 * DAY))[0]
        return start, end

    def _bounds(self, point: Point) -> Interval:
        if point.stretch:
            start, end = point.stretch
        elif point.moment and not point.day:
            start = end = point.moment
        elif point.day:
            start, end = self._bounds_on(point.day, point)
        else:
            today = self._now.date()
            start, end = self._bounds_on(today, point)
            if start.astimezone(UTC) > self._now:
                start, end = self._bounds_on(today - DAY, point)
        return start.astimezone(UTC), end.astimezone(UTC)

    def _bounds_on(self, day: date, point: Point) -> Interval:
        start = midnight(day, self._now)
        if clock := point.clock:
            time = start + timedelta(
                hours=self._hour(clock, point.part, day), minutes=clock.minute, seconds=clock.second
            )
            time = time.replace(fold=clock.fold)
            if clock.is_summer and time.hour == 2 and start.dst() and not time.dst():  # 2:00 EDT is 1:00 EST
                time = time.replace(hour=1, fold=1)
            return time, time
        first, last = (start + timedelta(hours=hours) for hours in PARTS_OF_DAY[point.part])
        return first, last if point.part != "night" or first > self._now else min(last, self._now)

    def _hour(self, clock: Clock, part: str | None, day: date) -> int:
        """Counted from the day's midnight, so a night's small hours are past 24."""
        hour = clock.hour
        if clock.certainty != "certain" and part:
            is_late = part in ("afternoon", "evening") or (part == "night" and 6 < hour < 12)
            hour = hour % 12 + 12 * is_late
        elif clock.certainty == "bare" and hour != 12 and (day < self._now.date() or self._now.hour >= hour + 12):
            choices = (
                Choice(label=f"{hour}{half}", question=reworded(self._question, clock.ends_at, clock.ends_at, half))
                for half in ("am", "pm")
            )
            raise unclear(f"Do you mean {hour}am or {hour}pm?", *choices)
        return hour + 24 if part == "night" and hour < 12 else hour


def _nearest(clock: Clock, other: Clock, direction: int) -> Clock:
    """In "2 to 4pm", the 2 is the one that is nearest before 4pm."""
    if clock.certainty == "certain" or other.certainty != "certain":
        return clock
    if other.is_24_hour:
        return replace(clock, certainty="certain")

    def minutes_apart(hour: int) -> int:
        return direction * ((hour - other.hour) * 60 + clock.minute - other.minute) % (24 * 60) or (
            0 if clock.fold else 24 * 60
        )

    return replace(clock, hour=min((clock.hour % 12, clock.hour % 12 + 12), key=minutes_apart), certainty="certain")


def _merged(intervals: list[Interval]) -> list[Interval]:
    merged: list[Interval] = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
