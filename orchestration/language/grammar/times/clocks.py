"""Times of day."""

import re
from dataclasses import replace
from datetime import datetime

from orchestration.language.grammar.times.values import Clock, as_point
from orchestration.language.spans import Match, Rules, Spans

rules: Rules[datetime] = Rules()  # the context is now, in the question's zone


@rules.on("(written_clock|number) oclock? meridiem", "number oclock", "written_clock")
def clock_time(match: Match, now: datetime) -> Spans | None:
    written = match[0].words if match[0].role == "written_clock" else str(match[0].value)
    if written.isdecimal() and len(written) > 2:
        written = f"{written[:-2]}:{written[-2:]}"
    hour, minute, second = [*map(int, re.split("[:.h]", written)), 0, 0][:3]
    if hour > 24 or minute > 59 or second > 59:
        return match.become("unknown")
    clock = Clock(hour, minute, second, has_seconds=written.count(":") == 2, ends_at=match[-1].end)
    if match.has("meridiem") and hour <= 12:
        clock = replace(clock, hour=hour % 12 + 12 * (match.value("meridiem") == "pm"))
    elif 1 <= hour <= 12 and not match[0].words.startswith("0"):
        clock = replace(clock, certainty="bare" if written.isdecimal() else "likely")
    else:
        clock = replace(clock, is_24_hour=True)
    return as_point(match, clock=clock)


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
    return as_point(match, clock=Clock(match[-1].value)) if match.value("number", 12) == 12 else None
