"""Dates, weekdays and the parts of a day."""

import re
from dataclasses import replace
from datetime import date, datetime

from orchestration.language.grammar.times.values import DAY, as_point, midnight
from orchestration.language.spans import Match, Rules, Spans

rules: Rules[datetime] = Rules()  # the context is now, in the question's zone


def _calendar_day(match: Match, now: datetime, month: int, day: int, year: int | None) -> Spans:
    for candidate in [year] if year else range(now.year, now.year - 8, -1):
        try:
            found = date(candidate, month, day)
        except (ValueError, OverflowError):
            continue
        if 1970 < found.year < 2200 and (year or found <= now.date()):
            return match.become("date", found)
    return match.become("unknown")


@rules.on("written_date")
def _written_date(match: Match, now: datetime) -> Spans:
    numbers = [int(number) for number in re.findall(r"\d+", match[0].words)]
    if numbers[0] > 999:
        return _calendar_day(match, now, numbers[1], numbers[2], numbers[0])
    month, day = numbers[:2] if numbers[0] <= 12 and "." not in match[0].words else numbers[1::-1]
    year = numbers[2] + 2000 * (numbers[2] < 100) if len(numbers) > 2 else None
    return _calendar_day(match, now, month, day, year)


@rules.on("(number|ordinal) (to|dash|and|until) the? (?= (number|ordinal) of? month)")
def _first_of_two_days(match: Match, now: datetime) -> Spans:
    return [match[0].but(role="day_of_month"), *match[1:]]


@rules.on("the? ordinal of? month", "month the? (number|ordinal)", "number of? month")
def _worded_date(match: Match, now: datetime) -> Spans | None:
    day = match.one("number", "ordinal").value
    return _calendar_day(match, now, match.value("month"), day, None) if day in range(1, 32) else None


@rules.on("date comma? number")
def _with_year(match: Match, now: datetime) -> Spans | None:
    day, year = match[0].value, match[-1].value
    return _calendar_day(match, now, day.month, day.day, year) if year in range(2001, now.year + 2) else None


@rules.on("date (to|dash|and|until) the? (number|ordinal)", "day_of_month (to|dash|and|until) the? date")
def _same_month(match: Match, now: datetime) -> Spans | None:
    known, bare = match.value("date"), match.one("number", "ordinal", "day_of_month")
    if bare.value not in range(1, 32):
        return None
    [day] = _calendar_day(Match([bare]), now, known.month, bare.value, known.year)
    return [day if span is bare else span for span in match]


@rules.on(
    "((?<= on|since|before|after|from|between|and|to|until|weekday)|(?<= weekday comma)) the? ordinal "
    "(?! one|noun|lines|rank)"
)
def _day_of_this_month(match: Match, now: datetime) -> Spans | None:
    if not match[-1].words[0].isdecimal():
        return None
    month = now.month if match[-1].value <= now.day else (now.month - 2) % 12 + 1
    return _calendar_day(match, now, month, match[-1].value, None)


@rules.on("(?<= in|for|since|before|of|over) month")
def _whole_month(match: Match, now: datetime) -> Spans:
    first = date(now.year - (match[0].value > now.month), match[0].value, 1)
    return as_point(match, stretch=(midnight(first, now), midnight((first + 32 * DAY).replace(day=1), now)))


@rules.on("last? weekday (comma|stop)? date", "date (comma|stop)? weekday", "date")
def _dated(match: Match, now: datetime) -> Spans:
    day = match.value("date")
    return (
        as_point(match, day=day) if match.value("weekday", day.weekday()) == day.weekday() else match.become("unknown")
    )


rules.on("(?<= it|that|which|who) weekday (?= behind|on|in|at)")(  # "the modem it sat behind"
    lambda match, _: match.become("is") if match[0].words == "sat" else None
)


@rules.on("(last|that)? weekday")
def _weekday(match: Match, now: datetime) -> Spans:
    back = (now.weekday() - match[-1].value) % 7 or 7 * match.has("last")
    return as_point(match, day=now.date() - back * DAY, by_weekday=True)


@rules.on("day")
def _today(match: Match, now: datetime) -> Spans:
    return as_point(match, day=now.date() - match[0].value * DAY)


@rules.on("point overnight", "overnight (on|from)? point")
def _night_of(match: Match, now: datetime) -> Spans | None:
    point = match.value("point")
    if not point.day or point.clock:
        return None
    return as_point(match, day=min(point.day, now.date() - DAY), part="night", by_weekday=point.by_weekday)


@rules.on("(last|that)? part", "overnight|tonight", "that meridiem")
def _part_of_day(match: Match, now: datetime) -> Spans:
    part = match.value("part") or {"am": "morning", "pm": "afternoon"}.get(match.value("meridiem"), "night")
    is_this = match.has("that", "tonight")
    if match.has("last", "overnight") or (is_this and part == "night" and now.hour < 18):
        return as_point(match, day=now.date() - DAY, part=part)
    return as_point(match, day=now.date() if is_this else None, part=part)


@rules.on("point meridiem")
def _yesterday_am(match: Match, now: datetime) -> Spans:
    return match.become("point", replace(match[0].value, part="morning" if match[1].value == "am" else "afternoon"))
