"""Lists, numbers, names and times, as replies put them."""

from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from tools.query.values import NONE, SOME, Bounds, Window

MOST_NAMED = 4
_WHOLE_DAY = " 00:00 to 24:00"


def code(name: object) -> str:
    return "`" + str(name).replace("`", "'") + "`"


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    *most, last = list(words) or [""]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def some_names(names: Sequence[object], total: int | None = None, conjunction: str = "and") -> str:
    total = len(names) if total is None else total
    if total <= MOST_NAMED:
        return listed(map(code, names), conjunction)
    return listed([*map(code, names[: MOST_NAMED - 1]), f"{total - MOST_NAMED + 1:,} more"], conjunction)


def counted(number: int, singular: str, plural: str | None = None) -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def first_few(lines: Sequence[str], most: int) -> list[str]:
    """One more is shown rather than counted, as that takes no more room."""
    rest = len(lines) - most
    return list(lines) if rest <= 1 else [*lines[:most], f"and {rest:,} more"]


def cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    return f"{capitalised(text)}."


def moment(when: datetime, zone: str, *, year: bool = False) -> str:
    local = when.astimezone(ZoneInfo(zone))
    seconds = f":{local:%S}" if local.second else ""
    if local.replace(fold=0).utcoffset() != local.replace(fold=1).utcoffset():  # in the hour that repeats
        seconds += f" {local:%Z}"
    return f"{local:%a %b} {local.day}{f', {local.year}' if year else ''} {local:%H:%M}{seconds}"


def minute(when: datetime, zone: str, *, year: bool = False) -> str:
    return moment(when.replace(second=0), zone, year=year)


def day(when: datetime) -> str:
    return f"{when:%a %b} {when.day}"


def window(period: Window, zone: str) -> str:
    start, end = (edge and edge.astimezone(ZoneInfo(zone)) for edge in (period.start, period.end))
    if start and end and start.time() == end.time() == time() and end.date() - start.date() == timedelta(days=1):
        return f"{day(start)}, {start.year}{_WHOLE_DAY}"
    if start and end:
        offsets = [f" {edge:%Z}" if start.utcoffset() != end.utcoffset() else "" for edge in (start, end)]
        first, last = moment(start, zone, year=True), moment(end, zone, year=start.year != end.year)
        return f"{first.removesuffix(offsets[0])}{offsets[0]} to {last.removesuffix(offsets[1])}{offsets[1]}"
    return (
        f"from {moment(start, zone, year=True)}" if start else f"before {moment(end, zone, year=True)}" if end else ""
    )


def periods(windows: Iterable[Window], zone: str) -> str:
    """With their prepositions: "on Tue Nov 3, 2026", "from ... to ..."."""
    spans = ((window(period, zone), period.start and period.end) for period in windows)
    return listed(
        f"on {words.removesuffix(_WHOLE_DAY)}" if words.endswith(_WHOLE_DAY) else "from " * bool(has_ends) + words
        for words, has_ends in spans
    )


def number_in_words(number: float) -> str:
    return f"{number:f}".rstrip("0").rstrip(".")


def amount_had(bounds: Bounds) -> tuple[str, int]:
    """Such as "more than 1 ", and the number that the noun after it agrees with."""
    if bounds in (SOME, NONE):
        return "no " * (bounds == NONE), 2
    last = bounds.low if bounds.high is None else bounds.high
    return f"{bounds_in_words(bounds).replace('less', 'fewer')} ", 1 if last == 1 else 2


def bounds_in_words(bounds: Bounds) -> str:
    low, high = (None if edge is None else number_in_words(edge) for edge in (bounds.low, bounds.high))
    floor, ceiling = ("more than", "less than") if bounds.strict else ("at least", "at most")
    if low is not None and high is not None:
        both = f"{floor} {low} and {ceiling} {high}" if bounds.strict else f"between {low} and {high}"
        return f"exactly {low}" if low == high else both
    return f"{floor} {low}" if high is None else f"{ceiling} {high}"
