"""The grammar of time: from words such as "since", "Friday" and "3pm" to `time` spans."""

import re
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import Any, cast

from orchestration.language.grammar.time_values import DAY, Clock, Mode, Point, TimePhrase, ago, midnight
from orchestration.language.spans import Match, Rules, Span, Spans

_UNITS = {
    "minute": timedelta(minutes=1),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "month": timedelta(days=30),
    "year": timedelta(days=365),
}
_LONGEST = timedelta(days=365 * 50)

rules: Rules[datetime] = Rules()  # the context is now, in the question's zone


def _point(match: Match, **named: Any) -> Spans:
    return match.become("point", Point(**named))


@rules.on("number (number|one)")
def _twenty_four(match: Match, now: datetime) -> Spans | None:
    tens, units = match[0].value, match[1].value or 1
    is_spelled = match[0].words.isalpha() and match[1].words.isalpha()
    return match.become("number", tens + units) if is_spelled and tens >= 20 and units < 10 else None


rules.rename(
    "number", "one (?= unit|meridiem|oclock|times|or_more|or_fewer)", "(?<= compare) (one|article single?)", value=1
)
rules.rename("number", "article? few (?= unit)", value=3)


@rules.on("half article? number")
def _half_a_dozen(match: Match, now: datetime) -> Spans | None:
    return match.become("number", 6) if match[-1].value == 12 else None


@rules.on("(quarter|half) (last|after|to) (number|one)", "(number|one) number")
def _spoken_clock(match: Match, now: datetime) -> Spans | None:
    """ "quarter past eight", "four thirty"."""
    if match.has("quarter", "half"):
        hour, minute = match[-1].value or 1, 30 if match.has("half") else 15
        hour, minute = ((hour - 2) % 12 + 1, 60 - minute) if match.has("to") else (hour, minute)
    else:
        hour, minute = match[0].value or 1, match[1].value
    if hour not in range(1, 13) or minute not in range(10, 60) or not match[-2].words.isalpha():
        return None
    return [match.become("written_clock")[0].but(words=f"{hour}:{minute}")]


@rules.on("last number (?= stop|comma|on|for|in|$)")
def _last_twenty_four(match: Match, now: datetime) -> Spans | None:
    return [*match, match[1].but(role="unit", value="hour")] if match[1].value in (24, 48, 72) else None


@rules.on("all_time of")
def _since_the_start_of(match: Match, now: datetime) -> Spans | None:
    return [match[0].but(role="since"), match[1].but(role="start_of")] if match[0].words.startswith("since") else None


@rules.on("number last unit")
def _three_last_days(match: Match, now: datetime) -> Spans:
    return [match[1], match[0], match[2]]


@rules.on("part", "(?<= on|number|all) weekday")
def _recurring(match: Match, now: datetime) -> Spans | None:
    return match.become("unknown") if match[0].plural else None  # "mornings", "on Mondays"


@rules.on("instant")
def _instant(match: Match, now: datetime) -> Spans:
    try:
        moment = datetime.fromisoformat(match[0].words.upper())
    except ValueError:
        return match.become("unknown")
    return _point(match, moment=moment) if 1970 < moment.year < 2200 else match.become("unknown")


@rules.on(
    "(?<! rank|which) number (and article half)? all? unit (and article half)?",
    "article? half of? article? unit",
    "article? unit and article half",
    "article unit (?= ago)",
    "(?<= last) all? unit",
)
def _duration(match: Match, now: datetime) -> Spans | None:
    number = match.value("number", 0 if match.has("half") and not match.has("and") else 1)
    if match.one("unit").value == "hour" and re.fullmatch(r"[012]\d[0-5]\d", match[0].words):
        return match[:1]  # "0600 hrs"
    length = (number + 0.5 * match.has("half")) * _UNITS[match.one("unit").value].total_seconds()
    if not 0 < length <= _LONGEST.total_seconds():
        return match.become("unknown")
    return match.become("duration", timedelta(seconds=length))


@rules.on("duration and? duration")
def _hours_and_minutes(match: Match, now: datetime) -> Spans | None:
    larger, smaller = match[0].value, match[-1].value
    return match.become("duration", larger + smaller) if smaller < min(larger, DAY) else None


@rules.on("duration ago")
def _ago(match: Match, now: datetime) -> Spans:
    length = match[0].value
    is_days = match[0].words.split()[-1][0] in "dw"
    return _point(match, moment=ago(now, length), day=now.date() - length if is_days else None)


@rules.on("(last|recently|latest) duration", "duration (?! before|after)")
def _rolling(match: Match, now: datetime) -> Spans:
    return _point(match, stretch=(ago(now, match[-1].value), now), is_bare_length=len(match) == 1)


@rules.on("recently")
def _recently(match: Match, now: datetime) -> Spans:
    return match.become("recently", TimePhrase("at", Point(stretch=(ago(now, DAY), now))))


@rules.on("(that|now) unit", "start_of (the|that)? unit")
def _so_far(match: Match, now: datetime) -> Spans | None:
    today = now.date()
    starts = {
        "hour": now.replace(minute=0, second=0, microsecond=0),
        "day": midnight(today, now),
        "week": midnight(today - today.weekday() * DAY, now),
        "month": midnight(today.replace(day=1), now),
        "year": midnight(today.replace(month=1, day=1), now),
    }
    start = starts.get(match[-1].value)
    return _point(match, stretch=(start, now)) if start and match[0].words != "that" else None


@rules.on("(?<! last|of|per|by|article|which|rank) (the|all)* unit (?! of|before|after)")
def _the_week(match: Match, now: datetime) -> Spans | None:
    """ "the whole week", "week to date"."""
    return (
        _so_far(Match([match[0].but(words="this"), match[-1]]), now)
        if match[-1].value == "week" and not match[-1].plural
        else None
    )


@rules.on("(last|that)? weekend")
def _weekend(match: Match, now: datetime) -> Spans:
    saturday = now.date() - (now.weekday() - 5) % 7 * DAY
    if match[0].words == "last" and now.weekday() >= 5:
        saturday -= 7 * DAY
    return _point(match, stretch=(midnight(saturday, now), midnight(saturday + 2 * DAY, now)))


@rules.on("(written_clock|number) oclock? meridiem", "number oclock", "written_clock")
def _clock(match: Match, now: datetime) -> Spans | None:
    written = match[0].words if match[0].role == "written_clock" else str(match[0].value)
    if written.isdecimal() and len(written) > 2:
        written = f"{written[:-2]}:{written[-2:]}"
    hour, minute, second = [*map(int, re.split("[:.h]", written)), 0, 0][:3]
    if hour > 24 or minute > 59 or second > 59:
        return match.become("unknown")
    clock = Clock(hour, minute, second, ends_at=match[-1].end)
    if match.has("meridiem") and hour <= 12:
        clock = replace(clock, hour=hour % 12 + 12 * (match.value("meridiem") == "pm"))
    elif 1 <= hour <= 12 and not match[0].words.startswith("0"):
        clock = replace(clock, certainty="bare" if written.isdecimal() else "likely")
    else:
        clock = replace(clock, is_24_hour=True)
    return _point(match, clock=clock)


@rules.on("point zone", "(?<! rank) ordinal point")
def _in_repeated_hour(match: Match, now: datetime) -> Spans | None:
    """ "1:30 EST" and "the second 1:30" both come after the clocks go back."""
    point = match.value("point")
    if not point.clock or (match.has("ordinal") and (point.clock.hour > 2 or not match[0].words.isalpha())):
        return None
    is_second = match.value("ordinal") == 2 or match[-1].words in ("est", "cst", "mst", "pst", "cet", "aest")
    return match.become(
        "point",
        replace(
            point, clock=replace(point.clock, fold=int(is_second), is_summer=match[-1].words.endswith(("dt", "cest")))
        ),
    )


rules.delete("(in|on)? (zone|offset)")


@rules.on("number? clock")
def _noon(match: Match, now: datetime) -> Spans | None:
    return _point(match, clock=Clock(match[-1].value)) if match.value("number", 12) == 12 else None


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


@rules.on("(?<= on|since|before|after|from|between|and|to|until|weekday) the? ordinal (?! one|noun|lines|rank)")
def _day_of_this_month(match: Match, now: datetime) -> Spans | None:
    if not match[-1].words[0].isdecimal():
        return None
    month = now.month if match[-1].value <= now.day else (now.month - 2) % 12 + 1
    return _calendar_day(match, now, month, match[-1].value, None)


@rules.on("(?<= in|for|since|before|of|over) month")
def _whole_month(match: Match, now: datetime) -> Spans:
    first = date(now.year - (match[0].value > now.month), match[0].value, 1)
    return _point(match, stretch=(midnight(first, now), midnight((first + 32 * DAY).replace(day=1), now)))


@rules.on("weekday (comma|stop)? date", "date (comma|stop)? weekday", "date")
def _dated(match: Match, now: datetime) -> Spans:
    day = match.value("date")
    return _point(match, day=day) if match.value("weekday", day.weekday()) == day.weekday() else match.become("unknown")


@rules.on("(last|that)? weekday")
def _weekday(match: Match, now: datetime) -> Spans:
    back = (now.weekday() - match[-1].value) % 7 or 7 * match.has("last")
    return _point(match, day=now.date() - back * DAY, by_weekday=True)


@rules.on("day")
def _today(match: Match, now: datetime) -> Spans:
    return _point(match, day=now.date() - match[0].value * DAY)


@rules.on("point overnight", "overnight (on|from)? point")
def _night_of(match: Match, now: datetime) -> Spans | None:
    point = match.value("point")
    if not point.day or point.clock:
        return None
    return _point(match, day=min(point.day, now.date() - DAY), part="night", by_weekday=point.by_weekday)


@rules.on("(last|that)? part", "overnight|tonight", "that meridiem")
def _part_of_day(match: Match, now: datetime) -> Spans:
    part = match.value("part") or {"am": "morning", "pm": "afternoon"}.get(match.value("meridiem"), "night")
    is_this = match.has("that", "tonight")
    if match.has("last", "overnight") or (is_this and part == "night" and now.hour < 18):
        return _point(match, day=now.date() - DAY, part=part)
    return _point(match, day=now.date() if is_this else None, part=part)


@rules.on("point meridiem")
def _yesterday_am(match: Match, now: datetime) -> Spans:
    return match.become("point", replace(match[0].value, part="morning" if match[1].value == "am" else "afternoon"))


def _bare_clock(span: Span, now: datetime) -> Span:
    is_military = span.role == "number" and span.words.isdecimal() and len(span.words) > 2
    is_clock = is_military or (span.role == "number" and span.value in range(25))
    if is_military:
        span = span.but(role="written_clock", words=f"{span.words[:-2]}:{span.words[-2:]}")
    [clock] = (_clock(Match([span]), now) or [span]) if is_clock else [span]
    return clock


_COUNTED = "(?! times|kind|faults|severity|noun|logs|lines|rank|or_more|number)"


@rules.on(
    f"between number (and|dash|to) (point|number) {_COUNTED}",
    f"number (to|dash|until) (point|number) {_COUNTED}",
    f"point (to|dash|until) number {_COUNTED}",
    f"between point+ and number {_COUNTED}",
    f"(since|before|after|around|until) number {_COUNTED}",
    f"at number {_COUNTED}",
)
def _bare_clocks(match: Match, now: datetime) -> Spans:
    return [_bare_clock(span, now) for span in match]


@rules.on(*["point (comma|comma? (on|at|in|of) the?|the)? point"] * 2)
def _one_point(match: Match, now: datetime) -> Spans | None:
    first, second = (vars(span.value) for span in (match[0], match[-1]))
    if any(first[key] and second[key] and first[key] != second[key] for key in ("day", "part", "clock")):
        return None
    if any(point["stretch"] or (point["moment"] and not point["day"]) for point in (first, second)):
        return None
    return _point(match, **{key: first[key] or second[key] for key in first} | {"moment": None})


rules.delete(
    "start_of the? (?= point)",
    "(the|all) (?= point)",
    "(?<= since|between|and|to) around (?= point)",
    "around (?= point (to|dash|until|onwards))",
)


@rules.on("(?<! per|by|which|rank) the? unit (of|is|stop|to)? (?= point)")
def _labelled_day(match: Match, now: datetime) -> Spans | None:
    return [] if match.value("unit") == "day" and not match.one("unit").plural else None  # "the date 3 Nov"


@rules.on("duration (before|after) point")
def _beside(match: Match, now: datetime) -> Spans:
    return match.become("time", TimePhrase(cast(Mode, match[1].role), match[2].value, length=match[0].value))


@rules.on("between point (and|to|dash|until) (point|now)", "(from|since)? point (to|dash|until) (point|now)")
def _range(match: Match, now: datetime) -> Spans:
    if match.has("now"):
        return match.become("time", TimePhrase("since", match.value("point")))
    return match.become("time", TimePhrase("range", match.value("point"), match[-1].value))


@rules.on("(from|since)? point (onwards|on (?= stop|comma|$))")
def _onwards(match: Match, now: datetime) -> Spans:
    return match.become("time", TimePhrase("since", match.value("point")))


@rules.on("(since|before|after|until|around) point")
def _open_ended(match: Match, now: datetime) -> Spans:
    return match.become("time", TimePhrase(cast(Mode, match[0].role), match[1].value))


@rules.on("from? point")
def _plain(match: Match, now: datetime) -> Spans:
    point = match[-1].value
    is_instant = point.clock or (point.moment and not point.day)
    mode: Mode = "at" if not is_instant else "since" if match.has("from") else "around"
    return match.become("time", TimePhrase(mode, point))


rules.delete("until now")
