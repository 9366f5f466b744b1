"""The words for amounts, changes and periods, which findings and charts share."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from orchestration.report import small_print
from orchestration.report.wording import Wording, code, counted, day, listed, minute
from tools.analysis.result import Result
from tools.diagnosis.periods import DAY, HOUR, Period
from tools.query.model import EVENTS, LINES, Query, View
from tools.store.dataset import Dataset

_MOST_KINDS = 3


def reading(opening: str, query: Query, words: Wording) -> str:
    _, _, conditions = small_print.reading(_as_count(query), words).partition(" · ")
    return f"{opening} · {conditions}"


def caveats(query: Query, data: Dataset, *, found: int, undated: int) -> Iterator[str]:
    """The same warnings as a count of those lines would carry."""
    return small_print.notes(_as_count(query), Result(total=found, undated_left_out=undated), data)


def _as_count(query: Query) -> Query:
    return query.but(view=View.COUNT, subject=None, against=(), per_modem=False)


def tallied(query: Query, words: Wording, number: int = 2) -> str:
    """Such as "T3 timeouts", or "modems with T3 timeouts"."""
    if query.measure in (EVENTS, LINES):
        return words.events(query.lines, number, query.measure)
    return words.noun(query.measure, number) + (f" with {words.events(query.lines)}" if query.lines else "")


def name_of(subject: str, name: str, words: Wording) -> str:
    if subject in ("kind", "severity"):
        return words.kind(name) if subject == "kind" else name
    return f"{words.noun(subject, 1)} {code(name)}"


def by_kind(kinds: Mapping[str, int], words: Wording) -> str:
    ranked = Counter(dict(sorted(kinds.items()))).most_common()
    named = ranked if len(ranked) <= _MOST_KINDS + 1 else ranked[:_MOST_KINDS]
    rest = sum(events for _, events in ranked[len(named) :])
    return listed(
        [*(f"{events:,} {words.kind(kind, events)}" for kind, events in named), *[f"{rest:,} more"] * bool(rest)]
    )


def amount(number: float) -> str:
    """No more digits than a rate or a median deserves."""
    if number >= 10:
        return f"{round(number, 1 if number < 20 else None):,}".removesuffix(".0")
    return f"{number:.2g}"


def change(now: float, before: float) -> str:
    if not before or now == before:
        return "the same" if now == before else "up from none"
    if now >= 2 * before:
        return f"{amount(now / before)} times as many"
    percent = 100 * abs(now - before) / before
    rounded = "under 1" if percent < 1 else "over 99" if now and now < before and percent > 99 else f"{percent:.0f}"
    return f"{'up' if now > before else 'down'} {rounded}%"


def duration(length: timedelta) -> str:
    for name, unit in (("day", DAY), ("hour", HOUR)):
        if length >= 2 * unit:
            return f"{round(length / unit, 1):,g} {name}s"
    return counted(round(length / timedelta(minutes=1)), "minute")


def span(period: Period, zone: str) -> str:
    """As short as it can be: "Tue Nov 3", "Tue Nov 3 09:00 to 13:00" or "Mon Nov 2 18:00 to Tue Nov 3 06:00"."""
    start, end = (edge.astimezone(ZoneInfo(zone)) for edge in period)
    if f"{start:%H%M}" == "0000" and end - start == DAY:
        return day(start)
    if start.date() != end.date():
        return f"{minute(start, zone)} to {minute(end, zone)}"
    return minute(start, zone) + f" to {end:%H:%M}" * (f"{start:%H%M%z}" != f"{end:%H%M%z}")


def local_time(when: datetime, zone: str) -> str:
    return when.astimezone(ZoneInfo(zone)).isoformat(timespec="seconds")
