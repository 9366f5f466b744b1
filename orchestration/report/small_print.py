"""How the question was read, how fresh the logs are, and what the figures leave out."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from config.knowledge import MODEM
from orchestration.report.wording import Wording, code, counted, listed, minute, moment, some_names, window
from tools.analysis.needs import Need
from tools.analysis.outputs import DEFAULT_ROWS
from tools.analysis.result import Result
from tools.query.model import EVENTS, LINES, TIME_BUCKETS, Query, View
from tools.query.values import Window
from tools.store.coverage import Coverage
from tools.store.dataset import Dataset

_FILTER_NAMES = {
    Need.SEARCH: "the identifier or text",
    Need.FILTER_TIME: "the time window",
    Need.FILTER_SEVERITY: "the severity",
    Need.FILTER_KIND: "the kind of event",
}


def reading(query: Query, words: Wording) -> str:
    subject = words.noun(query.subject) if query.subject else ""
    tallied = "" if query.measure == EVENTS else f" by number of {words.noun(query.measure)}"
    ranked = words.number_of(query.limit or DEFAULT_ROWS, query.subject or MODEM)
    view = {
        View.LINES: "show lines",
        View.COUNT: f"count {subject or query.measure}",
        View.LIST: f"list {subject}",
        View.RANK: f"{'bottom' if query.order == 'ascending' else 'top'} {ranked}{tallied}",
        View.BREAKDOWN: f"count {words.noun(query.measure)} by {words.noun(query.subject or MODEM, 1)}",
    }[query.view]
    parts = [view]
    if query.lines:
        parts.append(
            words.events(query.lines, unit=LINES if query.lines.severities and not query.lines.kinds else EVENTS)
        )
    if query.thresholds:
        conditions = (f"{words.threshold(t)} {_periods(t.windows, query.zone)}".strip() for t in query.thresholds)
        parts.append(f"{words.noun(query.thresholds_per or MODEM)} with {listed(conditions)}")
    parts += [("not " if scope.excluded else "") + words.scope(scope) for scope in query.scopes]
    if query.is_topology and (query.scopes or query.view not in (View.COUNT, View.LIST)):
        return " · ".join([*parts, "latest known links"])
    default = "those periods" if any(threshold.windows for threshold in query.thresholds) else "all stored data"
    return " · ".join([*parts, f"{_periods(query.windows, query.zone) or default} ({query.zone})"])


def _periods(windows: tuple[Window, ...], zone: str) -> str:
    return listed(window(period, zone) for period in windows)


def freshness(coverage: Coverage, now: datetime, zone: str) -> str:
    if not coverage.first or not coverage.last:
        return "No logs are stored." if coverage.is_empty else "None of the stored lines has a time."
    first, last = coverage.first, coverage.last
    span = f"{minute(first, zone, year=first.year != now.year)} to {minute(last, zone, year=last.year != now.year)}"
    return f"Logs cover {span}; the newest line is {_age(now - coverage.last)}."


def _age(age: timedelta) -> str:
    if age < -timedelta(minutes=5):
        return "dated in the future"
    for unit, length in (("day", timedelta(days=1)), ("hour", timedelta(hours=1))):
        if age >= 2 * length:
            return f"{counted(age // length, unit)} old"
    return (
        f"{counted(age // timedelta(minutes=1), 'minute')} old" if age >= timedelta(minutes=1) else "under a minute old"
    )


def truncation(query: Query, result: Result, shown: int, words: Wording) -> str:
    asked_for = len(result.rows) if query.view is View.RANK else result.total
    if not 0 < shown < asked_for:
        return ""
    which = "first" if query.subject else "latest" if query.order == "descending" else "earliest"
    return f"Showing the {which} {shown:,} of {words.number_of(asked_for, query.subject or LINES)}."


def notes(query: Query, result: Result, data: Dataset) -> Iterator[str]:
    words = Wording(data.knowledge)
    subject = query.subject or MODEM
    if result.tied_but_cut and query.view is View.RANK:
        tie = f"{result.tied_but_cut:,} more at {result.rows[-1]['count']:,}"
        yield f"The cut falls inside a tie: {tie}. Ties go by name."
    if result.unattributed and (query.asks_about_events or query.view is not View.COUNT):
        missing = "time" if subject in TIME_BUCKETS else words.noun(subject, 1)
        yield f"Not in any row: {words.number_of(result.unattributed, query.measure)} with no known {missing}."
    if query.lines.event_ids:
        yield "That goes by the id as logged. Some modems log no id, or put one id on every row."
    if result.undated_left_out:
        yield f"Left out of the window: {counted(result.undated_left_out, 'matching line')} with no usable time."
    if modems := result.modems_followed:
        yield f"That is {words.noun(MODEM, len(modems))} {some_names(modems)}, whose lines I used."
    for move in result.moves:
        yield (
            f"{code(move.name)} was linked to {words.noun(subject, 1)} {code(move.earlier_parent)} before, "
            f"last seen there {moment(move.last_seen, query.zone)}."
        )
    for need, lines in result.lines_without.items():
        yield f"Without {_FILTER_NAMES[Need(need)]}, {counted(lines, 'line')} would match."
    yield from _blind_spots(query, result, data)


def _blind_spots(query: Query, result: Result, data: Dataset) -> Iterator[str]:
    coverage, knowledge = data.coverage, data.knowledge
    starts = [period.start for period in query.windows if period.start]
    if starts and coverage.last and min(starts) > coverage.last:
        yield "The logs end before this window starts, so this says nothing about the plant."
    elif starts and coverage.first and min(starts) < coverage.first - timedelta(hours=1):
        yield "The window starts before the logs do."
    critical_kinds = {event.kind for event in knowledge.events.values() if event.severity == "critical"}
    filters = [query.lines, *(threshold.lines for threshold in query.thresholds)]
    kinds = {kind for f in filters for kind in f.kinds}
    kinds |= {knowledge.events[i].kind for f in filters for i in f.event_ids if i in knowledge.events}
    asks_for_critical = kinds & critical_kinds or any("critical" in f.severities for f in filters)
    if asks_for_critical and (not result.total or query.thresholds) and "critical" not in coverage.severities:
        yield (
            "These logs have never carried a Critical event, and by default modems don't send T3s, T4s or sync "
            "losses to syslog. Finding none is not evidence of health."
        )
    if coverage.catalogues - {knowledge.catalogue_version}:
        yield "Some lines were classified before the event catalogue changed. Run `modembot reindex` to update them."
