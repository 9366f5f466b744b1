"""Numbers in words, lengths of time, and the stretches that reach up to now."""

import re
from datetime import datetime, timedelta

from orchestration.language.grammar.times.values import DAY, Point, TimePhrase, ago, as_point, midnight
from orchestration.language.spans import Match, Rules, Spans, having, without
from tools.query.keys import bucket

UNITS = {
    "second": timedelta(seconds=1),
    "minute": timedelta(minutes=1),
    "hour": timedelta(hours=1),
    "day": timedelta(days=1),
    "week": timedelta(weeks=1),
    "month": timedelta(days=30),
    "year": timedelta(days=365),
}
_LONGEST = timedelta(days=365 * 50)

rules: Rules[datetime] = Rules()  # the context is now, in the question's zone


@rules.on("number (number|one)")
def _twenty_four(match: Match, now: datetime) -> Spans | None:
    tens, units = match[0].value, match[1].value or 1
    is_spelled = match[0].words.isalpha() and match[1].words.isalpha()
    return match.become("number", tens + units) if is_spelled and 20 <= tens < 100 and units < 10 else None


@rules.on("number (and? (number|one))+")
def _hundreds(match: Match, now: datetime) -> Spans | None:
    """ "two hundred and fifty" and "2 thousand" are each one number, while "seven thirty" is two."""
    total, after_a_multiplier = 0, False
    for span in match:
        value = span.value or 1
        if span.role == "and":
            if not after_a_multiplier:
                return None
        elif total and not span.words.replace(" ", "").isalpha():
            return None
        elif value in (100, 1000) and 0 < total % (10 * value if value == 100 else 10**6) < value:
            total += total % value * (value - 1)
        elif total % 100 or (total and value >= (100 if total % 1000 else 1000)):
            return None
        else:
            total += value
        after_a_multiplier = value in (100, 1000)
    return match.become("number", total)


rules.rename("unknown", "(?<= stop|comma) one unit (?= stop? $)")  # "which hour peaks? one hour" names no period
rules.rename(
    "number", "one (?= unit|meridiem|oclock|times|or_more|or_fewer)", "(?<= compare) (one|article single?)", value=1
)
rules.rename("number", "article? few (?= unit)", value=3)


@rules.on(
    "^ [^ kind faults severity]* (in|switch|correction) until? (article|the) unit "
    "(combined|each_other|switch)* (?= stop|$)"
)
def _one_hour_as_an_edit(match: Match, now: datetime) -> Spans | None:
    """ "Within the hour?", "allow up to an hour between them"."""
    at = match.index(having(match, "unit")[-1])
    if match[at].plural or (match[at - 1].role == "the" and match[at - 2].words != "within"):
        return None
    return [*without(match[: at - 1], "until"), match[at - 1].but(role="number", value=1), match[at]]


rules.on("(?<= last) unit or number (?! unit)")(  # "the last hour or two"
    lambda match, _: (
        [match[-1].but(start=match[0].start), match[0].but(end=match[-1].end)] if match[-1].value == 2 else None
    )
)
rules.delete("(?<= switch) until (?= number unit)")  # "allow up to 20 minutes"
rules.on("(half|quarter) periodic")(  # "half-hourly"
    lambda match, _: (
        [match[0].but(role="per", end=match[0].start), match[0], match[1].but(role="unit")]
        if match[1].value == "hour"
        else None
    )
)


@rules.on(
    "(?<= number|per|by|all) ordinal (?! one|noun|offender|point)",
    "(?<= noun and|attribute and|column and) ordinal (?= stop|comma|$)",
)
def _seconds(match: Match, now: datetime) -> Spans | None:
    return [match[0].but(role="unit", value="second")] if match[0].words.startswith("second") else None


rules.on("the? bucket (is|to|of|switch)? number dash? unit")(  # "make the buckets 30 minutes"
    lambda match, _: [*having(match, "number", "unit"), match.one("bucket")]
)


@rules.on("(per|by) (half|quarter) article? unit bucket?", "in? (half|quarter) unit bucket")
def _part_of_an_hour(match: Match, now: datetime) -> Spans:
    length = UNITS[match.one("unit").value] / (2 if match.has("half") else 4)
    lead = match[0] if match[0].role in ("per", "by") else match[0].but(role="per", value=None, end=match[0].start)
    return [lead, *Match(match[match[0] is lead :]).become("noun", bucket(max(length, UNITS["second"])))]


@rules.on(
    "(per|by|all|periodic) (the|article)? number dash? unit bucket?",
    "(in|on|at|with|by)? (the|article)? number? dash? unit bucket",
    "(per|by) unit",
)
def _bucket(match: Match, now: datetime) -> Spans | None:
    """ "per 5 minutes", "in 15 min buckets"."""
    length = match.value("number", 1) * UNITS[match.one("unit").value]
    is_whole_seconds = length == timedelta(seconds=int(length.total_seconds()))
    if not (is_whole_seconds and UNITS["second"] <= length <= UNITS["week"]) or match[0].words == "all":
        return None
    lead = match[0] if match[0].role in ("per", "by") else match[0].but(role="per", value=None, end=match[0].start)
    return [lead, *Match(match[match[0] is lead :]).become("noun", bucket(length))]


rules.rename("split", "bucket")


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


@rules.on("instant")
def _instant(match: Match, now: datetime) -> Spans:
    try:
        moment = datetime.fromisoformat(match[0].words.upper())
    except ValueError:
        return match.become("unknown")
    return as_point(match, moment=moment) if 1970 < moment.year < 2200 else match.become("unknown")


@rules.on("(?<! [^ stop comma show is]) the (?= number unit (with|that|which) has? the rank)")
def _so_many_days(match: Match, now: datetime) -> Spans:
    """ "The 2 days with the most faults" are ranked, and are no period."""
    return match.become("which")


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
    length = (number + 0.5 * match.has("half")) * UNITS[match.one("unit").value].total_seconds()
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
    return as_point(match, moment=ago(now, length), day=now.date() - length if is_days else None)


@rules.on("(last|recently|latest) duration", "duration (?! before|after)")
def _rolling(match: Match, now: datetime) -> Spans:
    return as_point(match, stretch=(ago(now, match[-1].value), now), is_bare_length=len(match) == 1)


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
    return as_point(match, stretch=(start, now)) if start and match[0].words != "that" else None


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
    return as_point(match, stretch=(midnight(saturday, now), midnight(saturday + 2 * DAY, now)))
